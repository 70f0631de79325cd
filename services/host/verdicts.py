"""Sends a session's history to the checker, for a verdict."""

from practonaut.services.host.checker_client import CheckerClient, ReplayForgotten
from practonaut.services.host.session import HistoryPosition, Session
from practonaut.services.host.store.queries import Store
from practonaut.v1.checker_pb2 import HistoryCheck
from practonaut.v1.history_pb2 import History
from practonaut.v1.verdict_pb2 import Verdict

# After a restart every session's history is due at once, and must not all be in memory together.
_ENTRIES_PER_CALL = 100
_UNCHECKED = HistoryPosition(revision=0, link="")


class Verdicts:
    """Verdicts during an attempt, which are quick, and the final one, which is thorough."""

    def __init__(self, store: Store, checker: CheckerClient) -> None:
        self._store = store
        self._checker = checker

    async def current(self, session: Session, *, trace: bool, language: str = "") -> Verdict:
        """Sends only the entries that the checker has not replayed yet."""
        id = session.info.id
        latest = session.info.revision
        most = _ENTRIES_PER_CALL
        while True:
            revision, link = session.checked_up_to or _UNCHECKED
            # If this call fails, nobody knows how far the checker got.
            session.checked_up_to = None
            last = min(latest, revision + most)
            entries = self._store.entries(id, revision + 1, last) if revision < last else []
            request = HistoryCheck(session=id, after=link, language=language)
            request.trace = trace and last == latest
            request.history.entries.extend(entries)
            if not link:
                request.world.CopyFrom(session.origin.world)
                request.history.start.CopyFrom(session.origin.start)
            try:
                verdict = await self._checker.check_history(request)
            except ReplayForgotten:
                # So this ends even if the checker forgets after every call.
                most *= 2
                continue
            last_link = entries[-1].link if entries else link or "start"
            session.checked_up_to = HistoryPosition(last, last_link)
            if last == latest:
                return verdict

    async def final(self, session: Session, export: bytes | None) -> Verdict:
        """Has the whole history replayed from its start, and compared with the app's export."""
        origin = session.origin
        history = History(start=origin.start, entries=self._store.entries(session.info.id, 1))
        request = HistoryCheck(world=origin.world, history=history, export=export, trace=True)
        return await self._checker.check_history(request)
