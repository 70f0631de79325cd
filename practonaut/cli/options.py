"""The arguments that several commands share."""

from typing import Annotated, Literal

import typer

# The largest count that the protos carry.
LARGEST_COUNT = 2**31 - 1
TASK_HELP = "A name such as excalidraw/connect, a task's folder, or a family's FILE.py:FUNCTION."

Task = Annotated[str, typer.Argument(help=TASK_HELP)]
Seed = Annotated[
    int, typer.Option(min=0, help="Picks a variant of the task, such as other labels.")
]
Language = Annotated[
    Literal["en", "de"] | None, typer.Option(help="The task's language. Default: its own.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Force = Annotated[bool, typer.Option("--force", help="Replace a task that already exists.")]
