"""The host's record of the copy of a document that an engine holds."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from practonaut.history.parts import PartChanges

if TYPE_CHECKING:
    from practonaut.services.host.engine_stream import EngineStream


class Replica:
    """An engine keeps a session's document between jobs, so that only changes have to be sent.

    While the replica is valid, one engine holds the document, less the changes queued here.
    Otherwise the next job sends the whole document, to any engine.
    """

    def __init__(
        self,
        app: str,
        session: str = "",
        *,
        pixels: bool = False,
        holder: Callable[[], str] = lambda: "",
    ) -> None:
        """Without a session, the engine keeps nothing. With `pixels`, it shows an editor.

        `holder` names the one engine that may run the session, if there is such a one just now.
        """
        self.holder = holder
        self.app = app
        self.session = session
        self.pixels = pixels
        self._engine: EngineStream | None = None
        self._queued: dict[str, str | None] = {}

    @property
    def is_valid(self) -> bool:
        return self._engine is not None

    def queue(self, changes: PartChanges) -> None:
        """Keeps changes that were made outside the engine, to be sent with the next job."""
        if self.is_valid:
            self._queued.update(changes)

    def invalidate(self) -> None:
        """Says that the engine's copy may differ from the session's, and must be replaced."""
        self._engine = None
        self._queued = {}

    @contextmanager
    def invalidated_on_error(self) -> Iterator[None]:
        """For checking a change that the engine has made already, and that may yet be refused."""
        try:
            yield
        except BaseException:
            self.invalidate()
            raise

    def begin_job(self) -> tuple["EngineStream | None", PartChanges]:
        """The engine that holds it, and the queued changes. It is invalid until `end_job`."""
        engine = self._engine
        queued = self._queued
        self.invalidate()
        return engine, queued

    def end_job(self, engine: "EngineStream") -> None:
        """Says that this engine has answered, and now holds the document."""
        self._engine = engine
