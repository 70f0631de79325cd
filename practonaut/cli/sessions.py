"""`sessions list`, `export` and `delete`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from practonaut.base.errors import BadInput
from practonaut.cli.options import LARGEST_COUNT, AsJson
from practonaut.cli.output import say, say_json, say_table

commands = typer.Typer(help="Stored sessions.", no_args_is_help=True)


@commands.command("list")
def list_sessions(
    limit: Annotated[
        int, typer.Option(min=0, max=LARGEST_COUNT, help="List only this many. 0 lists all.")
    ] = 0,
    as_json: AsJson = False,
) -> None:
    """List sessions, newest first."""
    from practonaut.client.owner import Owner
    from practonaut.client.replies import session_json

    with Owner() as owner:
        sessions = [session_json(info) for info in owner.sessions(limit)]
    if as_json:
        say_json(sessions)
        return
    rows = (
        (
            *(one[name] for name in ("id", "task", "purpose", "agent", "revision")),
            _result(one),
            f"{datetime.fromtimestamp(one['changed'] / 1000):%Y-%m-%d %H:%M}",
        )
        for one in sessions
    )
    say_table(("id", "task", "purpose", "agent", "entries", "result", "changed"), rows)


def _result(session: dict[str, Any]) -> str:
    if session["purpose"] == "recording":
        return "no goal"
    result = {True: "passed", False: "failed", None: "open"}[session["passed"]]
    if session["helped"] and session["agent"]:
        return f"{result} (a person took part)"
    return result


@commands.command()
def export(
    session: str,
    out: Annotated[
        Path | None, typer.Option(help="Default: a folder named as the session.")
    ] = None,
) -> None:
    """Write a session's world and history, and a diagram's final file, to a folder."""
    from practonaut.base.files import write_file
    from practonaut.client.owner import Owner
    from practonaut.kinds import kind_of
    from practonaut.report.folder import record_files
    from practonaut.v1.history_pb2 import REAL_ENGINE
    from practonaut.worlds.instances import Instance, save

    folder = out or Path(session)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise BadInput(f"{folder} is there already. Name a new folder with --out.")
    with Owner() as owner:
        record = owner.record(session)
        has_files = kind_of(record.world.app).facts(record.world.app).has_files
        is_real = record.info.settings.mode == REAL_ENGINE == owner.mode
        if has_files and is_real and not record.HasField("export"):
            record.export = owner.export(session).data
    save(Instance(record.world, None), folder)
    files = record_files(record)
    if not has_files:
        files["start.json"] = record.world.document
    for name, data in files.items():
        write_file(folder / name, data)
    say(str(folder))


@commands.command()
def delete(
    sessions: Annotated[list[str] | None, typer.Argument()] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Delete every session that no draft needs.")
    ] = False,
) -> None:
    """Delete sessions for good. Bench folders keep their own copies."""
    from practonaut.client.owner import Owner
    from practonaut.worlds.stored_drafts import DraftStore

    if bool(sessions) == everything:
        raise BadInput("Name the sessions to delete, or give --all.")
    with Owner() as owner:
        ids = [info.id for info in [*map(owner.info, sessions or ())] or owner.sessions()]
        held = DraftStore(owner.home).held_sessions()
        if not everything and (takes := held.intersection(ids)):
            raise BadInput(
                f"The session {min(takes)} is a take of a draft. "
                "Finish or discard it in the Player, under Create."
            )
        for id in dict.fromkeys(ids):
            if id not in held:
                owner.delete(id)
