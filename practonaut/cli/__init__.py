"""The `practonaut` command. Each module holds some commands, and imports what they need late."""

import io
import signal
import sys

import typer

from practonaut import __version__
from practonaut.base.errors import PractonautError, Unavailable
from practonaut.cli import apps, bench, group, machine, practice, reports, sessions, tasks
from practonaut.cli.output import warn

app = typer.Typer(
    add_completion=False,
    # Rich's help pages would double the start-up time.
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in practice, bench, reports, group, machine:
    app.add_typer(module.commands)
app.add_typer(apps.commands, name="apps")
app.add_typer(tasks.commands, name="tasks")
app.add_typer(sessions.commands, name="sessions")


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    version: bool = typer.Option(False, "--version", help="Print the version."),
) -> None:
    """A local practice gym for AI agents on real apps. By itself, it opens an example task."""
    if version:
        print(__version__)
        raise typer.Exit
    if context.invoked_subcommand is None:
        practice.play_example()


def main() -> None:
    # A cancelled CI job then cleans up as Ctrl+C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A label that the terminal cannot show must not change the exit code.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="practonaut")
    except PractonautError as error:
        warn(f"Error: {error}")
        sys.exit(error.exit_code)
    except OSError as error:
        # Even asking whether a path exists fails if it is too long, or in a closed folder.
        if error.filename is None:
            raise
        warn(f"Error: Cannot use {error.filename}: {error.strerror}.")
        sys.exit(Unavailable.exit_code)
