"""Every read and write that the host makes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, literal, select, update
from sqlalchemy.exc import DBAPIError

from practonaut.base import limits
from practonaut.base.errors import Unavailable
from practonaut.services.host.store.commits import Commits
from practonaut.services.host.store.schema import connect
from practonaut.services.host.store.tables import calls, entries, origins, sessions
from practonaut.v1.history_pb2 import Entry, Start
from practonaut.v1.host_pb2 import PRACTICE, SCRATCH, Call, File, ListRequest, SessionInfo
from practonaut.v1.verdict_pb2 import Verdict
from practonaut.v1.world_pb2 import World

# The statements of the busy paths are built once.
_ADD_ORIGIN = insert(origins).prefix_with("OR IGNORE")
_ADD_SESSION = insert(sessions)
_ADD_ENTRY = insert(entries)
_ADD_CALL = insert(calls)
_SAVE = update(sessions).where(sessions.c.id == bindparam("session"))
_SESSION = select(sessions).where(sessions.c.id == bindparam("session"))
_RANGE = (
    entries.c.session == bindparam("session"),
    entries.c.revision.between(bindparam("first"), bindparam("last")),
)
_ENTRIES = select(entries.c.entry).where(*_RANGE).order_by(entries.c.revision)
_INVERSES = select(entries.c.inverse).where(*_RANGE).order_by(entries.c.revision.desc())


class StoredSession(NamedTuple):
    origin: str
    info: SessionInfo
    charged_request: str
    last_check: Verdict | None
    export: bytes | None


class Append(NamedTuple):
    """A session as it now stands, and its new entries, each with its inverse."""

    info: SessionInfo
    new: Sequence[tuple[Entry, Entry]]


class Store:
    """The database of sessions, with their origins, histories and call logs."""

    def __init__(self, file: Path) -> None:
        self.appends = Commits(self._append)
        self._file = file
        self._connection = connect(file)
        # For what changes no state. It outlasts a kill of the host, and reaches the disk with the
        # next entry or verdict.
        self._unsynced = connect(file)
        self._unsynced.exec_driver_sql("PRAGMA synchronous=NORMAL")

    def origin(self, id: str) -> tuple[World, Start, bytes] | None:
        """The world, the start, and the kind's snapshot of the start."""
        row = self._connection.execute(select(origins).where(origins.c.id == id)).first()
        if row is None:
            return None
        return World.FromString(row.world), Start.FromString(row.start), row.board

    def session(self, id: str) -> StoredSession | None:
        row = self._connection.execute(_SESSION, {"session": id}).first()
        if row is None:
            return None
        check = None if row.last_check is None else Verdict.FromString(row.last_check)
        info = SessionInfo.FromString(row.info)
        return StoredSession(row.origin, info, row.charged, check, row.export)

    def listed(self, request: ListRequest) -> list[SessionInfo]:
        purpose = sessions.c.purpose
        wanted = purpose.in_(list(request.purposes)) if request.purposes else purpose != SCRATCH
        newest = select(sessions.c.info).where(wanted).order_by(sessions.c.changed.desc())
        end = request.offset + request.limit if request.limit else None
        with self._connection.scalars(newest) as blobs:
            infos = map(SessionInfo.FromString, blobs)
            matching = (info for info in infos if _matches(info, request))
            return list(islice(matching, request.offset, end))

    def scratch_before(self, time: int) -> Sequence[str]:
        stale = sessions.c.purpose == SCRATCH, sessions.c.changed < time
        return self._connection.scalars(select(sessions.c.id).where(*stale)).all()

    def entries(self, session: str, first: int, last: int = limits.SESSION_ENTRIES) -> list[Entry]:
        span = {"session": session, "first": first, "last": last}
        return [Entry.FromString(blob) for blob in self._connection.scalars(_ENTRIES, span)]

    def inverses(self, session: str, first: int, last: int) -> list[Entry]:
        """Latest first, which is the order to apply them in."""
        span = {"session": session, "first": first, "last": last}
        return [Entry.FromString(blob) for blob in self._connection.scalars(_INVERSES, span)]

    def calls(self, session: str) -> list[Call]:
        logged = select(calls.c.call).where(calls.c.session == session).order_by(calls.c.number)
        return [Call.FromString(blob) for blob in self._connection.scalars(logged)]

    def add_session(
        self, info: SessionInfo, origin: str, world: World, start: Start, snapshot: bytes
    ) -> None:
        """A fork gets a copy of its parent's entries, up to its own revision."""
        blobs = {
            "world": world.SerializeToString(),
            "start": start.SerializeToString(),
            "board": snapshot,
        }
        row = {"id": info.id, "origin": origin, "purpose": info.settings.purpose, "charged": ""}
        with self._writing() as db:
            db.execute(_ADD_ORIGIN, {"id": origin, **blobs})
            db.execute(_ADD_SESSION, row | _columns(info))
            if info.revision:
                copies = select(literal(info.id), *list(entries.c)[1:]).where(*_RANGE)
                span = {"session": info.parent, "first": 1, "last": info.revision}
                db.execute(insert(entries).from_select(list(entries.c), copies.params(span)))

    def save(
        self,
        info: SessionInfo,
        *,
        charged_request: str | None = None,
        last_check: Verdict | None = None,
        export: bytes | None = None,
    ) -> None:
        """Stores a session's info, and those of the other values that are given."""
        others = {
            "charged": charged_request,
            "last_check": None if last_check is None else last_check.SerializeToString(),
            "export": export,
        }
        given = {column: value for column, value in others.items() if value is not None}
        with self._writing(sync=last_check is None) as db:
            db.execute(_SAVE, {"session": info.id, **_columns(info), **given})

    def _append(self, appends: Sequence[Append]) -> None:
        rows = [
            {
                "session": info.id,
                "revision": entry.revision,
                "entry": entry.SerializeToString(),
                "inverse": inverse.SerializeToString(),
            }
            for info, new in appends
            for entry, inverse in new
        ]
        with self._writing() as db:
            db.execute(_ADD_ENTRY, rows)
            db.execute(_SAVE, [{"session": info.id, **_columns(info)} for info, _ in appends])

    def add_call(self, session: str, call: Call) -> None:
        with self._writing(sync=False) as db:
            db.execute(_ADD_CALL, {"session": session, "call": call.SerializeToString()})

    def add_screenshot(self, session: str, screenshot: File) -> None:
        """Puts it with the session's last logged call, if there is one."""
        logged = select(calls).where(calls.c.session == session).order_by(calls.c.number.desc())
        if last := self._unsynced.execute(logged.limit(1)).first():
            call = Call.FromString(last.call)
            call.screenshot.CopyFrom(screenshot)
            changed = update(calls).where(calls.c.number == last.number)
            with self._writing(sync=False) as db:
                db.execute(changed.values(call=call.SerializeToString()))

    def delete(self, session: str) -> None:
        with self._writing() as db:
            db.execute(delete(entries).where(entries.c.session == session))
            db.execute(delete(calls).where(calls.c.session == session))
            db.execute(delete(sessions).where(sessions.c.id == session))

    def delete_unused_origins(self) -> None:
        with self._writing() as db:
            db.execute(delete(origins).where(origins.c.id.not_in(select(sessions.c.origin))))

    @contextmanager
    def _writing(self, *, sync: bool = True) -> Iterator[Connection]:
        connection = self._connection if sync else self._unsynced
        try:
            yield connection
            connection.commit()
        except DBAPIError as error:
            connection.rollback()
            message = f"Cannot write to {self._file}: {error.orig}. Nothing was changed."
            raise Unavailable(message) from error


def _matches(info: SessionInfo, request: ListRequest) -> bool:
    is_used = info.revision or info.agent or info.ended or info.settings.purpose != PRACTICE
    if request.used_only and not is_used:
        return False
    names = (info.task, info.title, info.agent, info.id)
    return any(request.text.casefold() in name.casefold() for name in names)


def _columns(info: SessionInfo) -> dict[str, Any]:
    return {"info": info.SerializeToString(), "changed": info.changed}
