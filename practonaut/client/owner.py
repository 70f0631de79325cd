"""What the owner of a home may ask of its group, which starts when it is first needed."""

from typing import TYPE_CHECKING, Any, Self

import orjson

from practonaut.base.errors import BadInput, Unavailable
from practonaut.client.connection import Connection
from practonaut.client.group import Group
from practonaut.client.session_client import SessionClient, new_request_id
from practonaut.kinds import kind_of
from practonaut.runtime.browser import HOW_TO_GET_ONE, find_browser
from practonaut.runtime.home import Home
from practonaut.v1 import host_pb2 as pb
from practonaut.v1.checker_pb2 import FileCheck, HistoryCheck
from practonaut.v1.checker_pb2_grpc import CheckerStub
from practonaut.v1.history_pb2 import MODEL_ONLY, REAL_ENGINE, History, Mode
from practonaut.v1.host_pb2_grpc import HostStub
from practonaut.v1.verdict_pb2 import Verdict
from practonaut.v1.world_pb2 import World

if TYPE_CHECKING:
    from practonaut.v1.board_pb2 import Patch
    from practonaut.v1.web_pb2 import Location, MirrorImage, MirrorQuery


class Owner:
    """The client with every right: it opens, lists, exports and judges sessions.

    Agents never get one. Each gets a `SessionClient`, whose token opens one session only.
    It is safe to share between threads.
    """

    def __init__(
        self, home: Home | None = None, *, connection: type[Connection] = Connection
    ) -> None:
        self.home = home or Home.default()
        self.group = Group(self.home)
        self._browser = find_browser()
        # How many engines this client has asked for; None before it has asked for anything.
        self._engines: int | None = None
        self._to_host = connection(self.home, "host", self._restart)
        self._to_checker = connection(self.home, "checker", self._restart)
        self._host = HostStub(self._to_host.channel)
        self._checker = CheckerStub(self._to_checker.channel)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._to_host.channel.close()
        self._to_checker.channel.close()

    @property
    def mode(self) -> Mode.ValueType:
        """The mode of a session whose settings name none."""
        return REAL_ENGINE if self._browser else MODEL_ONLY

    @property
    def host_connection(self) -> tuple[Connection, HostStub]:
        """What a `SessionClient` is made from."""
        return self._to_host, self._host

    def require_able(self, app: str, interface: str) -> None:
        """Raises if the app lacks the interface, or they need a browser and there is none."""
        facts = kind_of(app).facts(app)
        if interface not in facts.interfaces:
            raise BadInput(
                f'{app} has no interface "{interface}". It has: {", ".join(facts.interfaces)}.'
            )
        if facts.needs_browser or interface != "actions":
            self._require_browser()

    def open(self, world: World, settings: pb.Settings | None = None) -> pb.SessionInfo:
        request = pb.OpenRequest(world=world, settings=settings, request_id=new_request_id())
        chosen = request.settings
        chosen.mode = chosen.mode or self.mode
        if chosen.mode == self.mode:
            self.require_able(world.app, pb.Interface.Name(chosen.interface).lower())
        if not self._engines:
            self.group.expect(world.app)
        self._ensure_running(engine=chosen.mode == REAL_ENGINE and self.mode == REAL_ENGINE)
        return self._to_host.call(self._host.Open, request, self.home.token)

    def fork(self, session: str, revision: int | None = None) -> pb.SessionInfo:
        request = pb.ForkRequest(session=session, revision=revision, request_id=new_request_id())
        return self._to_host.call(self._host.Fork, request, self.home.token)

    def as_agent(self, session: pb.SessionInfo) -> SessionClient:
        return SessionClient(
            self._to_host, self._host, session.agent_token, session.id, session.app
        )

    def as_person(self, session: str) -> SessionClient:
        """A person's checks cost no budget, and show even the hidden conditions."""
        return SessionClient(self._to_host, self._host, self.home.token, session)

    def info(self, session: str) -> pb.SessionInfo:
        self._ensure_running()
        request = pb.SessionRequest(session=session)
        return self._to_host.call(self._host.Get, request, self.home.token)

    def sessions(self, limit: int = 0, **narrowing: Any) -> list[pb.SessionInfo]:
        """Newest first. `narrowing` takes the other fields of a `ListRequest`."""
        self._ensure_running()
        request = pb.ListRequest(limit=limit, **narrowing)
        return list(self._to_host.call(self._host.List, request, self.home.token).sessions)

    def record(self, session: str) -> pb.Record:
        self._ensure_running()
        request = pb.SessionRequest(session=session)
        return self._to_host.call(self._host.GetRecord, request, self.home.token)

    def edit(self, session: str, patch: "Patch", base_revision: int, request_id: str) -> pb.Change:
        """What a person did in the real editor, having seen the session at that revision."""
        request = pb.EditRequest(
            session=session, patch=patch, base_revision=base_revision, request_id=request_id
        )
        return self._to_host.call(self._host.Edit, request, self.home.token)

    def delete(self, session: str) -> None:
        self._ensure_running()
        self._to_host.call(self._host.Delete, pb.SessionRequest(session=session), self.home.token)

    def suspend(self, session: str) -> None:
        """Frees what a kept session holds open, such as its app's server, until its next call."""
        request = pb.SessionRequest(session=session)
        self._to_host.call(self._host.Suspend, request, self.home.token)

    def locate(self, session: str, ref: object, action: str = "click") -> "Location":
        """Where the element is that an action with this `ref` would use, on a web app's page."""
        request = pb.LocateRequest(session=session, ref=orjson.dumps(ref).decode(), action=action)
        return self._to_host.call(self._host.Locate, request, self.home.token)

    def mirror(self, session: str, query: "MirrorQuery") -> "MirrorImage":
        """A web app's page, live, for a person."""
        request = pb.MirrorRequest(session=session, query=query)
        return self._to_host.call(self._host.Mirror, request, self.home.token)

    def export(self, session: str, format: str = "document") -> pb.File:
        """The real app's export of a session: "document", "svg" or "png"."""
        return self._export(pb.ExportRequest(session=session, format=format))

    def convert(self, app: str, document: bytes, format: str = "document") -> pb.File:
        """Has the real app load a document and export it again."""
        return self._export(pb.ExportRequest(app=app, document=document, format=format))

    def check_world(self, world: World) -> Verdict:
        """The verdict on the unchanged start. Raises `BadInput` if the goal cannot be trusted."""
        self._ensure_running()
        return self._to_checker.call(self._checker.CheckWorld, world, self.home.token)

    def check_file(self, world: World, document: bytes, *, every_error: bool = False) -> Verdict:
        self._ensure_running()
        request = FileCheck(world=world, document=document, every_error=every_error)
        return self._to_checker.call(self._checker.CheckFile, request, self.home.token)

    def check_history(self, world: World, history: History, export: bytes | None) -> Verdict:
        """A final verdict, afresh. Raises `NoVerdict` if the record does not agree with itself."""
        self._ensure_running()
        request = HistoryCheck(world=world, history=history, export=export, trace=True)
        return self._to_checker.call(self._checker.CheckHistory, request, self.home.token)

    def reenact(self, world: World, history: History) -> None:
        """Raises `NoVerdict` unless the real app, given the same actions, does the same again."""
        self._ensure_running(engine=True)
        record = pb.Record(world=world, history=history)
        self._to_host.call(self._host.Reenact, record, self.home.token)

    def _export(self, request: pb.ExportRequest) -> pb.File:
        self._ensure_running(engine=True)
        return self._to_host.call(self._host.Export, request, self.home.token)

    def _require_browser(self) -> None:
        if not self._browser:
            raise Unavailable(f"This needs the real app, and so a browser. {HOW_TO_GET_ONE}")

    def _ensure_running(self, *, engine: bool = False) -> None:
        if engine:
            self._require_browser()
        engines = 1 if engine else 0
        if self._engines is None or self._engines < engines:
            self.group.ensure(engines=engines)
            self._engines = engines

    def _restart(self) -> None:
        self.group.ensure(engines=self._engines or 0)
