"""`tasks from-sessions`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from practonaut.base.errors import BadInput
from practonaut.cli.fairness import ungiven_json, warn_of_ungiven
from practonaut.cli.options import LARGEST_COUNT, AsJson, Force, Language
from practonaut.cli.output import say, say_json

if TYPE_CHECKING:
    from practonaut.kinds.contract.authoring import RecordedTask
    from practonaut.v1.host_pb2 import Record

_MOST_CHANGES_SHOWN = 40
_BY_THE_REFERENCE = "Default: by the length of the first session."

Repeated = list[str] | None


def _repeated(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=f"{help} Can be repeated.")


def _limit(help: str) -> Any:
    return typer.Option(min=1, max=LARGEST_COUNT, help=f"{help} {_BY_THE_REFERENCE}")


def from_sessions(
    sessions: Annotated[
        list[str], typer.Argument(metavar="ID...", help="Sessions that each did the whole job.")
    ],
    prompt: Annotated[str, typer.Option(help="The job, as an agent is told it.")],
    out: Annotated[Path, typer.Option(help="The task's folder.")],
    title: Annotated[str, typer.Option(help="Default: the folder's name.")] = "",
    lang: Language = None,
    prompt_de: Annotated[str, typer.Option(help="The prompt in German, too.")] = "",
    title_de: Annotated[str, typer.Option(help="Default: the title.")] = "",
    answer: Annotated[
        Repeated, typer.Option(help="What the prompt asks for. Repeat it for a set.")
    ] = None,
    text_answer: Annotated[
        bool, typer.Option("--text-answer", help="The answer is no number, as a version is not.")
    ] = False,
    impossible: Annotated[
        bool, typer.Option("--impossible", help='The right answer is "cannot be done".')
    ] = False,
    hide_conditions: Annotated[
        bool, typer.Option("--hide-conditions", help="Agents get only the prompt, and no checks.")
    ] = False,
    free: Annotated[Repeated, _repeated("COLUMN", "It may hold anything.")] = None,
    filled: Annotated[
        Repeated, _repeated("COLUMN", "It may hold anything, but not nothing.")
    ] = None,
    ignore_case: Annotated[Repeated, _repeated("COLUMN", "Upper and lower case are alike.")] = None,
    contains: Annotated[Repeated, _repeated("COLUMN=TEXT", "It need only contain this.")] = None,
    lacks: Annotated[Repeated, _repeated("COLUMN=TEXT", "It may be anything without this.")] = None,
    also: Annotated[Repeated, _repeated("COLUMN=TEXT", "This is right, too.")] = None,
    optional: Annotated[Repeated, _repeated("ID|TABLE", "Allowed, but not asked for.")] = None,
    each: Annotated[
        Repeated, _repeated("COLUMN=VALUE", "The job is about every row with this value.")
    ] = None,
    unless: Annotated[
        Repeated, _repeated("COLUMN=TEXT", "With --each: but not about rows that contain this.")
    ] = None,
    near_miss: Annotated[
        Repeated, _repeated("NAME=ID", "A session with a wrong attempt, which must fail.")
    ] = None,
    level: Annotated[int | None, typer.Option(min=1, max=5, help=_BY_THE_REFERENCE)] = None,
    max_actions: Annotated[int | None, _limit("An agent's actions.")] = None,
    timeout: Annotated[int | None, _limit("An agent's seconds.")] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Make a task from sessions in which somebody did the job."""
    from practonaut.base.messages import plain
    from practonaut.client.owner import Owner
    from practonaut.kinds import kind_of
    from practonaut.kinds.contract.authoring import Choices, Leeway
    from practonaut.worlds.formats import Wording
    from practonaut.worlds.instances import require_free
    from practonaut.worlds.recorded import publish_recorded

    if not prompt.strip():
        raise BadInput("--prompt is empty. Say what the job is, as an agent should be told it.")
    if answer and impossible:
        raise BadInput("Give --answer or --impossible, not both.")
    if (prompt_de and lang == "de") or (title_de and not prompt_de):
        raise BadInput("--prompt-de, with --title-de, adds German to a task that is in English.")
    if unless and not each:
        raise BadInput("--unless narrows --each. Give that too.")
    require_free(out, force=force)
    name = out.resolve().name
    leeway = Leeway(
        free=tuple(free or ()),
        filled=tuple(filled or ()),
        ignore_case=tuple(ignore_case or ()),
        contains=_pairs("--contains", contains),
        alternatives=_pairs("--also", also),
        lacks=_pairs("--lacks", lacks),
        optional=tuple(optional or ()),
    )
    title = title or name
    with Owner() as owner:
        records = [owner.record(id) for id in dict.fromkeys(sessions)]
        wrong = {what: owner.record(id) for what, id in _pairs("--near-miss", near_miss)}
        _require_one_start([*records, *wrong.values()])
        choices = Choices(
            name,
            title,
            prompt,
            lang or "en",
            leeway,
            answers=tuple(answer or ()),
            impossible=impossible,
            text_answer=text_answer,
            each=_pairs("--each", each),
            unless=_pairs("--unless", unless),
            near_misses=wrong,
        )
        kind = kind_of(records[0].world.app)
        task = kind.authoring.task_from(records, choices, owner)
        world = task.instance.world
        conditions = owner.check_world(world).conditions
    actions = len(task.instance.required_oracle().reference)
    if max_actions and max_actions < actions:
        raise BadInput(f"--max-actions is less than the reference's {actions} actions.")
    world.level = level or world.level
    world.budget.actions = max_actions or world.budget.actions
    world.budget.seconds = timeout or world.budget.seconds
    ungiven = kind.tasks.ungiven_values(world)
    german = {"de": Wording(title=title_de or title, prompt=prompt_de)} if prompt_de else None
    publish_recorded(task, out, hide_conditions=hide_conditions, force=force, translations=german)
    if as_json:
        found = {"changes": task.changes, "conditions": [*map(plain, conditions)]}
        advice = {"notes": task.notes, "profile": task.profile, **ungiven_json(ungiven)}
        say_json({"folder": str(out), **found, **advice, "reference_actions": actions})
        return
    _say_review(task, [f"{one.id}: {one.text}" for one in conditions])
    warn_of_ungiven(ungiven)
    say(f"Saved to {out}, with a reference of {actions} action(s).")
    say(f"Try it: practonaut play {out}")


def _pairs(option: str, given: Repeated) -> tuple[tuple[str, str], ...]:
    pairs = []
    for words in given or ():
        name, _, text = words.partition("=")
        if not name or not text.strip():
            raise BadInput(f'{option} takes two parts with "=" between them, not "{words}".')
        pairs.append((name, text))
    return tuple(pairs)


def _require_one_start(records: Sequence["Record"]) -> None:
    first = records[0]
    for other in records[1:]:
        if (other.world.app, other.world.document) != (first.world.app, first.world.document):
            raise BadInput(
                f"The sessions {first.info.id} and {other.info.id} do not start alike. "
                "Record each take in the same app, on the same seed or file."
            )


def _say_review(task: "RecordedTask", goal: Sequence[str]) -> None:
    changes = list(task.changes[:_MOST_CHANGES_SHOWN])
    if more := len(task.changes) - len(changes):
        changes.append(f"And {more} more.")
    sections = {
        "What changed:": changes,
        "The goal:": goal,
        "How the takes were read:": task.notes,
        "If these are never content, add them to [profile] in the app's manifest:": task.profile,
    }
    for heading, lines in sections.items():
        if lines:
            say(heading, *(f"  {line}" for line in lines))
