"""What the host needs from a kind of app, besides its subclass of `State`."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from practonaut.services.host.engines import Engines
from practonaut.services.host.state import Delta, State
from practonaut.v1.history_pb2 import History, Start
from practonaut.v1.host_pb2 import ActRequest, Change, Observation, ObserveRequest
from practonaut.v1.verdict_pb2 import Finding
from practonaut.v1.world_pb2 import World

if TYPE_CHECKING:
    from practonaut.services.host.transaction import Transaction

KindState = TypeVar("KindState", bound=State[Any])


class StartReading(NamedTuple):
    """What a kind reads from the document that a task starts with."""

    hash: str
    # The items, serialised. They are stored, so a newer reader cannot change an old session.
    snapshot: bytes


class View(NamedTuple):
    """A kind's share of the reply to `observe`: the prompt, the conditions and the content."""

    observation: Observation
    # It shows all of the state, and not one page or a selection.
    is_complete: bool


class HostKind(Protocol[KindState]):
    """How the host reads, shows and changes the sessions of one kind of app."""

    # Goes up whenever the same document is read into other items than before.
    state_format: int

    # Reading the state

    def split(self, app: str, document: bytes) -> dict[str, str]:
        """A document's parts, read without the app. Raises `BadInput` if it is broken."""

    def read_start(self, app: str, parts: Mapping[str, str]) -> StartReading:
        """Reads the items of a start document."""

    def start_state(self, world: World, start: Start, snapshot: bytes) -> KindState:
        """The state at revision 0, from the snapshot that `read_start` gave."""

    def same_content(self, app: str, one: Mapping[str, str], other: Mapping[str, str]) -> bool:
        """Whether the parts of two documents hold the same items. False if either is broken."""

    # Showing it

    def describe_goal(self, start: KindState) -> list[Finding]:
        """The goal's conditions, as sentences in the world's language."""

    def observe(
        self,
        state: KindState,
        request: ObserveRequest,
        conditions: Sequence[Finding],
        *,
        with_content: bool,
    ) -> View:
        """The page that was asked for. Without `with_content`, it has only the task."""

    def view_change(self, state: KindState, before: Delta[Any], unseen: Collection[str]) -> Change:
        """A reply with the items that a call changed, and the `unseen` ones that others did."""

    async def draw_schematic(self, state: KindState, format: str) -> bytes:
        """A picture, as "svg" or "png", for a session that runs without the app."""

    def logged_actions(self, request: ActRequest) -> list[dict[str, Any]]:
        """Each of the request's actions, as the arguments of the `act` tool."""

    # Changing it

    async def act(
        self, state: KindState, request: ActRequest, transaction: "Transaction", engines: Engines
    ) -> None:
        """Performs the request's actions and adds each to the transaction, or raises `Refusal`."""

    async def reenact(self, world: World, history: History, engines: Engines) -> None:
        """Has the app perform a history again. Raises `NoVerdict` if the outcome differs."""
