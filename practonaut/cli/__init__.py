"""The `practonaut` command. Each module holds some commands, and imports what they need late."""

import sys

import typer

from practonaut.errors import PractonautError

app = typer.Typer(
    help="A local practice gym for AI agents on real apps.",
    add_completion=False,
    # Rich's help pages would double the start-up time.
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def main() -> None:
    try:
        app(prog_name="practonaut")
    except PractonautError as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(error.exit_code)
