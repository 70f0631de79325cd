"""`tasks generate`."""

from pathlib import Path
from typing import Annotated

import typer

from practonaut.base.errors import BadInput
from practonaut.cli.options import AsJson, Language
from practonaut.cli.output import say, say_json, warn

_MOST_EDITS = 50
_PROGRESS_EVERY = 100


def generate(
    file: Annotated[Path, typer.Argument(help="An Excalidraw drawing or a BPMN model.")],
    count: Annotated[int, typer.Option(min=1, help="How many tasks.")],
    out: Annotated[Path, typer.Option(help="The folder that gets a folder for each task.")],
    seed: Annotated[int, typer.Option(min=0, help="Another seed gives other tasks.")] = 0,
    max_edits: Annotated[
        int, typer.Option(min=1, max=_MOST_EDITS, help="The most edits in one task.")
    ] = 5,
    lang: Language = None,
    show_conditions: Annotated[
        bool, typer.Option("--show-conditions", help="Let agents see the goal, and check.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Make edit tasks from one drawing. Exits with 1 if it yields fewer than COUNT."""
    from practonaut.client.owner import Owner
    from practonaut.kinds import DIAGRAM

    names: dict[str, list[str]] = {"saved": [], "present": []}
    dropped = []
    with Owner() as owner:
        for outcome in DIAGRAM.tasks.generate_edits(
            file,
            out,
            owner,
            count=count,
            seed=seed,
            most_edits=max_edits,
            language=lang or "en",
            hide_conditions=not show_conditions,
        ):
            if outcome.status == "dropped":
                dropped.append(outcome)
                continue
            names[outcome.status].append(outcome.name)
            if outcome.status == "saved" and len(names["saved"]) % _PROGRESS_EVERY == 0:
                warn(f"Saved {len(names['saved'])} so far.")
    found = len(names["saved"]) + len(names["present"])
    if not found:
        reason = _why_none([one.problems[0] for one in dropped])
        raise BadInput(f"{file} yields no task. {reason}")
    if as_json:
        reasons = [{"prompt": one.prompt, "problems": one.problems} for one in dropped]
        say_json({"folder": str(out), **names, "dropped": reasons})
    else:
        say(f"Saved {len(names['saved'])} task(s) to {out}.")
        if names["present"]:
            say(f"{len(names['present'])} more were there already, and are unchanged.")
        if dropped:
            say(
                f"{len(dropped)} candidate(s) failed their test and were left out. --json says why."
            )
        say(f"Try them: practonaut bench --agent oracle --tasks {out}")
    if found < count:
        warn(
            f"Only {found} distinct task(s) were found in {file}, not {count}. A drawing gives "
            "more if more of its steps have labels of their own, and more arrows are attached."
        )
        raise typer.Exit(1)


def _why_none(problems: list[str]) -> str:
    if problems:
        return f"All {len(problems)} candidate(s) failed their test. The first: {problems[0]}"
    return (
        "A prompt must be able to name a step, so the drawing needs one that is not locked, and "
        "whose label is short and unlike all the others."
    )
