"""The arguments that several commands share."""

from typing import Annotated, Literal

import typer

Task = Annotated[str, typer.Argument(help="A name such as excalidraw/connect, or a task's folder.")]
TaskOption = Annotated[str, typer.Option(help="A name such as excalidraw/connect, or a folder.")]
Seed = Annotated[
    int, typer.Option(min=0, help="Picks a variant of the task, such as other labels.")
]
Language = Annotated[
    Literal["en", "de"] | None, typer.Option(help="The task's language. Default: its own.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Force = Annotated[bool, typer.Option("--force", help="Replace a task that already exists.")]
