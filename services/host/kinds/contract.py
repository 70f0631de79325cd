"""What the host needs from a kind of app, besides its subclasses of `State` and `Workspace`."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

from practonaut.services.host.engines import Engines
from practonaut.services.host.state import State
from practonaut.services.host.store.queries import Store
from practonaut.services.host.workspace import Workspace
from practonaut.v1.history_pb2 import History, Mode, Start
from practonaut.v1.host_pb2 import ActRequest, File, Interface, SessionInfo
from practonaut.v1.verdict_pb2 import Finding
from practonaut.v1.world_pb2 import World


class StartReading(NamedTuple):
    """What a kind reads from the document that a task starts with."""

    hash: str
    # The document as the app loaded it, if that can differ from the world's.
    parts: Mapping[str, str]
    # The items, serialised. They are stored, so a newer reader cannot change an old session.
    snapshot: bytes


class HostKind(Protocol):
    """What all sessions of one kind of app have in common."""

    # Goes up whenever the same document is read into other items than before.
    state_format: int
    interfaces: tuple[Interface.ValueType, ...]
    # Whether the export that a verdict was given on is kept with the session.
    stores_export: bool

    async def read_start(
        self, world: World, mode: Mode.ValueType, engines: Engines
    ) -> StartReading:
        """Raises `BadInput` if the world's document is broken."""

    def start_state(self, world: World, start: Start, snapshot: bytes) -> State[Any]:
        """The state at revision 0, from the snapshot that `read_start` gave."""

    def describe_goal(self, world: World, start: Any) -> list[Finding]:
        """The goal's conditions in the world's language. `start` is from `start_state`."""

    def workspace(self, info: SessionInfo, store: Store, engines: Engines) -> Workspace:
        """For a new session, or for one that is read back from the store."""

    def logged_actions(self, request: ActRequest) -> list[dict[str, Any]]:
        """Each of the request's actions, as the arguments of the `act` tool."""

    async def export(self, app: str, document: bytes, format: str, engines: Engines) -> File:
        """Has the app load and export a document that is in no session."""

    async def reenact(self, world: World, history: History, engines: Engines) -> None:
        """Has the app perform a history again. Raises `NoVerdict` if the outcome differs."""
