"""`apps list`, `add`, `remove`, `init` and `check`."""

import shlex
import textwrap
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from practonaut.base.errors import BadInput
from practonaut.cli.options import AsJson
from practonaut.cli.output import say, say_json, say_table

commands = typer.Typer(help="The apps that agents practise on.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The name in the app's manifest.")]
_LEVEL_WIDTH = len("problem  ")


@commands.command("list")
def list_apps(as_json: AsJson = False) -> None:
    """List the apps of this home."""
    from practonaut.kinds import DIAGRAM
    from practonaut.kinds.web.apps.registry import app_named, app_names

    apps = [{"name": name, "kind": "diagram", "folder": None} for name in DIAGRAM.apps]
    for name in app_names():
        app = app_named(name)
        folder = None if app.is_shipped else str(app.folder)
        apps.append({"name": name, "kind": "web", "folder": folder})
    if as_json:
        say_json(apps)
    else:
        rows = ((app["name"], app["kind"], app["folder"] or "shipped") for app in apps)
        say_table(("name", "kind", "from"), rows)


@commands.command()
def add(folder: Annotated[Path, typer.Argument(help="The folder with app.toml.")]) -> None:
    """Add a web app: install it, seed it and log in. Run this again after any change to it."""
    from practonaut.kinds import DIAGRAM
    from practonaut.kinds.web.apps.registry import read_app
    from practonaut.kinds.web.checking.adding import add_app

    app = read_app(folder)
    if app.name in DIAGRAM.apps:
        raise BadInput(f'"{app.name}" is the name of a shipped app. Choose another in app.toml.')
    add_app(app)
    say(f"Added {app.name}. Next: practonaut apps check {app.name}")


@commands.command()
def remove(name: Name) -> None:
    """Forget a web app and delete its seed. Its own folder and its sessions are kept."""
    from practonaut.kinds.web.apps.registry import remove_app, shipped_names

    remove_app(name)
    if name in shipped_names():
        say(f"{name} ships with Practonaut, so it stays. It will be seeded again on next use.")


@commands.command()
def init(folder: Annotated[Path, typer.Argument(help="Your app's folder.")] = Path()) -> None:
    """Write a manifest to start from, going by the files in the folder."""
    from practonaut.kinds import DIAGRAM
    from practonaut.kinds.web.apps.registry import shipped_names
    from practonaut.kinds.web.apps.starter import write_starter

    starter = write_starter(folder, [*DIAGRAM.apps, *shipped_names()])
    files = " and ".join(str(folder / file) for file in starter.templates)
    say(
        f"Wrote {files}" + (f", for {starter.framework}." if starter.framework else "."),
        f"Read it and fit it to your app. Then: practonaut apps add {shlex.quote(str(folder))}",
    )


@commands.command()
def check(name: Name, as_json: AsJson = False) -> None:
    """Try a web app: start, log in, browse, reset, and look for leaks. A problem exits with 1."""
    from practonaut.kinds.web.apps.registry import app_named
    from practonaut.kinds.web.checking.check import check_app

    outcome = check_app(app_named(name))
    if as_json:
        say_json({"passed": outcome.passed, **asdict(outcome)})
    else:
        for remark in outcome.remarks:
            text = textwrap.indent(remark.text, " " * _LEVEL_WIDTH).lstrip()
            say(remark.level.ljust(_LEVEL_WIDTH) + text)
        if outcome.proposed_profile:
            say(
                "",
                "If no task is about these rows, put this in [profile] and add the app again:",
                "",
                outcome.proposed_profile,
            )
    if not outcome.passed:
        raise typer.Exit(1)
