"""What a kind of app does for one session. Budgets, retries, logs and verdicts are not its job."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from practonaut.base.errors import Refusal
from practonaut.services.host.state import Delta
from practonaut.v1 import host_pb2 as pb
from practonaut.v1.history_pb2 import Actor, Entry
from practonaut.v1.input_pb2 import Input
from practonaut.v1.verdict_pb2 import Finding
from practonaut.v1.web_pb2 import ElementQuery, Location, MirrorImage, MirrorQuery

if TYPE_CHECKING:
    from practonaut.services.host.session import Session
    from practonaut.services.host.transaction import Transaction


class Committed(NamedTuple):
    """What one request has added to the history."""

    request_id: str
    # How many entries it was to make.
    asked: int
    entries: Sequence[Entry]
    # The old value of everything that they touched.
    before: Delta[Any]


class Workspace(ABC):
    """One session's use of its app. Each kind of app has a subclass.

    Every method runs under the session's lock. One that takes a transaction adds its changes to
    it, or raises. The session is passed in and not kept, so that it is freed once it is unused.
    """

    @property
    def app_url(self) -> str:
        """On the URL interface: where the app answers."""
        return ""

    # Its life

    async def open(self, session: "Session") -> None:  # noqa: B027
        """Starts whatever must run before the session is handed out. It may be called again."""

    @abstractmethod
    async def fork(self, session: "Session", id: str, revision: int) -> "Workspace":
        """The workspace of a new session, which goes on from this one's `revision`."""

    @abstractmethod
    async def suspend(self, session: "Session") -> None:
        """Frees what the engines hold. The session can still be used."""

    async def discard(self, session: "Session") -> None:
        """Frees all that is kept for a session that has been deleted."""
        await self.suspend(session)

    # Showing it

    @abstractmethod
    async def observe(
        self,
        session: "Session",
        actor: Actor,
        request: pb.ObserveRequest,
        conditions: Sequence[Finding],
        *,
        with_content: bool,
    ) -> pb.Observation:
        """The prompt, the conditions and, `with_content`, the content."""

    @abstractmethod
    async def export(self, session: "Session", format: str) -> pb.File:
        """The app's document or a picture of it. Every kind has the format "png"."""

    @abstractmethod
    async def screen(self, session: "Session", actor: Actor) -> pb.Screen:
        """The screen that mouse and keyboard input goes to."""

    @abstractmethod
    async def view_change(
        self, session: "Session", actor: Actor, committed: Committed
    ) -> pb.Change:
        """The kind's share of the reply to a change. A repeated request asks for it again."""

    async def locate(self, session: "Session", element: ElementQuery) -> Location:
        raise _unsupported("Only a web app's page has elements to locate.")

    async def mirror(self, query: MirrorQuery) -> MirrorImage:
        """The one method that runs without the session's lock."""
        raise _unsupported("Only a web app's page is shown live.")

    # Changing it

    @abstractmethod
    async def act(self, transaction: "Transaction", request: pb.ActRequest) -> None:
        """Performs the request's actions."""

    @abstractmethod
    async def send(self, transaction: "Transaction", input: Input) -> pb.Screen:
        """Performs mouse or keyboard input, and gives the screen after it."""

    @abstractmethod
    async def reset(self, transaction: "Transaction") -> None:
        """Goes back to the start."""

    async def undo(self, transaction: "Transaction") -> None:
        raise _unsupported("This app has no undo. Use its own controls, or reset.")

    async def edit(self, transaction: "Transaction", request: pb.EditRequest) -> None:
        """Takes in what a person changed in their own copy of the editor."""
        raise _unsupported("This app has no document to edit.")

    async def submit(self, transaction: "Transaction", document: bytes) -> None:
        raise _unsupported("This app has no document to hand in.")

    def on_host_change(self, delta: Delta[Any]) -> None:  # noqa: B027
        """Called when the host changes the state without the app, as in a rollback."""

    def on_logged(self, session: "Session") -> None:  # noqa: B027
        """Called when a call has been added to a bench session's log."""

    # Before a verdict

    @abstractmethod
    async def settle(self, session: "Session", actor: Actor) -> None:
        """Commits what the app has been given, but has not saved yet."""

    async def finish(self, session: "Session", actor: Actor, answer: str) -> None:
        """Commits the last entries that the session will get."""
        await self.settle(session, actor)

    def report_unfair_failure(self, session: "Session") -> None:  # noqa: B027
        """Raises `Outage` if the agent's failure is not its own, and no bench will say so."""

    @abstractmethod
    async def final_export(self, session: "Session") -> bytes | None:
        """The app's own account of the ended session, to compare with the history."""


def _unsupported(message: str) -> Refusal:
    return Refusal("precondition_failed", message)
