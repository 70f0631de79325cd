"""`up`, `down` and `status`."""

from typing import Annotated

import typer

from practonaut.cli.options import AsJson
from practonaut.cli.output import note_model_only, say, say_json, say_table

commands = typer.Typer()


@commands.command()
def up(
    engines: Annotated[
        int | None,
        typer.Option(
            min=1, help="How many browser processes to run. Default: those that run, at least 1."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Start the processes and keep them running, or change the number of engines."""
    from practonaut.client.group import Group
    from practonaut.runtime.browser import find_browser
    from practonaut.runtime.home import Home

    group = Group(Home.default())
    has_browser = find_browser() is not None
    group.hold("mcp", "player", engines=(engines or 1) if has_browser else 0)
    if engines and has_browser:
        group.scale(engines)
    status(as_json)
    if not (has_browser or as_json):
        note_model_only("model-only")


@commands.command()
def down() -> None:
    """Stop the processes. Sessions are kept."""
    from practonaut.client.group import Group
    from practonaut.runtime.home import Home

    Group(Home.default()).stop()


@commands.command()
def status(as_json: AsJson = False) -> None:
    """Show the processes and their addresses."""
    from practonaut.client.group import Group
    from practonaut.client.links import mcp_url, player_link
    from practonaut.runtime.browser import find_browser
    from practonaut.runtime.home import Home

    home = Home.default()
    processes = Group(home).processes()
    # A group has no mode: whoever opens a session decides.
    mode = "real-engine" if find_browser() else "model-only"
    places = {
        "address": f"127.0.0.1:{home.port('host')}" if "host" in processes else None,
        "token_file": str(home.token_file),
        "mcp_url": mcp_url(home) if "mcp" in processes else None,
        "player_url": player_link(home) if "player" in processes else None,
    }
    if as_json:
        listed = [{"name": name, "pid": pid} for name, pid in processes.items()]
        say_json({"running": bool(processes), "caller_mode": mode, **places, "processes": listed})
    elif not processes:
        say("Not running. Any command that needs the processes starts them.")
    else:
        say_table(("process", "pid"), processes.items())
        say("", *(f"{name}: {value}" for name, value in places.items() if value))
        say("", f"Sessions that are opened from this shell are {mode}. Others keep their own mode.")
