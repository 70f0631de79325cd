"""`tasks list`, `export`, `world`, `validate`, `from-scenes` and `gate`."""

from pathlib import Path
from typing import Annotated

import typer

from practonaut.cli.fairness import ungiven_json, warn_of_ungiven
from practonaut.cli.generated_tasks import generate
from practonaut.cli.options import AsJson, Force, Language, Seed, Task
from practonaut.cli.output import note_model_only, say, say_json, say_table
from practonaut.cli.recorded_tasks import from_sessions
from practonaut.cli.selection import runnable
from practonaut.cli.variant_tasks import add_variants
from practonaut.worlds.library import listings

commands = typer.Typer(help="The library, and your own tasks.", no_args_is_help=True)

Out = Annotated[Path, typer.Option(help="The task's folder.")]


@commands.command("list")
def list_tasks(lang: Language = None, as_json: AsJson = False) -> None:
    """List the library and the generated families."""
    found = listings(lang or "en")
    if as_json:
        say_json([one._asdict() for one in found])
    else:
        rows = (
            (one.id, one.level, f"{one.title} (candidate)" if one.candidate else one.title)
            for one in found
        )
        say_table(("task", "level", "title"), rows)


@commands.command()
def export(
    task: Task, out: Out, seed: Seed = 0, lang: Language = None, force: Force = False
) -> None:
    """Write one instance as a task folder, to read or to build on."""
    from practonaut.worlds.instances import instance_of, publish

    publish(instance_of(task, seed, lang), out, force=force)
    say(str(out))


@commands.command()
def world(task: Task, seed: Seed = 0, lang: Language = None) -> None:
    """Print one instance as the gRPC API's `World`, in protobuf's JSON."""
    from google.protobuf.json_format import MessageToDict

    from practonaut.worlds.instances import instance_of

    say_json(MessageToDict(instance_of(task, seed, lang).world))


@commands.command()
def validate(
    tasks: Annotated[list[str], typer.Argument(help="all, an app, names, or folders of tasks.")],
    as_json: AsJson = False,
) -> None:
    """Run each task's self-checks, in every variant. Exits with 1 if one fails."""
    from practonaut.client.owner import Owner
    from practonaut.client.replies import MODES
    from practonaut.validation.self_checks import check_tasks

    results = []
    with Owner() as owner:
        note_model_only(MODES[owner.mode])
        for task, problems, ungiven in check_tasks(
            [t for words in tasks for t in runnable(words)], owner
        ):
            results.append(
                {"task": task, "valid": not problems, "problems": problems, **ungiven_json(ungiven)}
            )
            if not as_json:
                say(
                    f"{'INVALID' if problems else 'valid  '}  {task}", *(f"  {p}" for p in problems)
                )
                warn_of_ungiven(ungiven)
    if as_json:
        say_json(results)
    raise typer.Exit(not all(result["valid"] for result in results))


@commands.command("from-scenes")
def from_scenes(
    start: Annotated[Path, typer.Argument(help="The drawing before.")],
    goal: Annotated[Path, typer.Argument(help="The drawing after.")],
    out: Out,
    title: Annotated[str, typer.Option(help="Default: the folder's name.")] = "",
    prompt: Annotated[str, typer.Option(help="Default: the goal's sentences.")] = "",
    lang: Language = None,
    layout: Annotated[
        bool, typer.Option("--layout", help="Ask for the new order and alignment.")
    ] = False,
    free_layout: Annotated[
        bool, typer.Option("--free-layout", help="Let everything move.")
    ] = False,
    backwards: Annotated[
        bool, typer.Option("--backwards", help="Accept a START that is newer than GOAL.")
    ] = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Make a task from two drawings."""
    from practonaut.base.messages import plain
    from practonaut.client.owner import Owner
    from practonaut.client.replies import MODES
    from practonaut.kinds import DIAGRAM
    from practonaut.worlds.instances import require_free

    require_free(out, force=force)
    name = out.resolve().name
    with Owner() as owner:
        note_model_only(MODES[owner.mode])
        conditions, notes, actions, ungiven = DIAGRAM.tasks.from_scenes(
            start,
            goal,
            out,
            owner,
            force=force,
            name=name,
            title=title or name,
            prompt=prompt,
            language=lang or "en",
            layout=layout,
            free_layout=free_layout,
            backwards=backwards,
        )
    if as_json:
        found = {"conditions": [*map(plain, conditions)], "notes": notes, **ungiven_json(ungiven)}
        say_json({"folder": str(out), **found, "reference_actions": actions})
        return
    say("The goal:", *(f"  {condition.text}" for condition in conditions))
    if notes:
        say("How the drawings were read:", *(f"  {note}" for note in notes))
    warn_of_ungiven(ungiven)
    say(f"Saved to {out}, with a reference of {actions} action(s) and before-after.svg.")
    say(f"Try it: practonaut play {out}")


commands.command("from-sessions")(from_sessions)
commands.command("add-variants")(add_variants)
commands.command()(generate)


@commands.command()
def gate(
    reports: Annotated[
        list[Path], typer.Argument(help="Benches of oracle, random and two real agents.")
    ],
    as_json: AsJson = False,
) -> None:
    """Test whether benches show a generated family to be sound. Exits with 1 if not."""
    from dataclasses import asdict

    from practonaut.client.owner import Owner
    from practonaut.report.family_gate import rulings
    from practonaut.report.folder import BenchFolder

    with Owner() as owner:
        found = rulings([BenchFolder.of(path).report() for path in reports], owner)
    if as_json:
        say_json([asdict(ruling) | {"standing": ruling.standing} for ruling in found])
    else:
        for ruling in found:
            say(f"{ruling.task}: {ruling.standing}")
            for one in ruling.criteria:
                say(f"  {'met  ' if one.met else 'UNMET'}  {one.text}: {one.found}")
    raise typer.Exit(any(ruling.standing != "passed" for ruling in found))
