"""Gets verdicts from the checker: in mid-attempt, building on the last; at the end, afresh."""

from practonaut.services.host.checker_client import CheckerClient, Forgotten
from practonaut.services.host.session import Session
from practonaut.services.host.store.queries import Store
from practonaut.v1.checker_pb2 import HistoryCheck
from practonaut.v1.history_pb2 import History
from practonaut.v1.verdict_pb2 import Verdict

# After a restart every session's history is due at once, and must not all be in memory together.
_ENTRIES_A_CALL = 100


class Verdicts:
    def __init__(self, store: Store, checker: CheckerClient) -> None:
        self._store = store
        self._judge = checker

    async def current(self, session: Session, *, trace: bool, language: str = "") -> Verdict:
        id, latest, most = session.info.id, session.info.revision, _ENTRIES_A_CALL
        while True:
            (revision, link), session.checked = session.checked or (0, ""), None
            last = min(latest, revision + most)
            entries = self._store.entries(id, revision + 1, last) if revision < last else []
            request = HistoryCheck(session=id, after=link, language=language)
            request.trace = trace and last == latest
            request.history.entries.extend(entries)
            if not link:
                request.world.CopyFrom(session.origin.world)
                request.history.start.CopyFrom(session.origin.start)
            try:
                verdict = await self._judge.check(request)
            except Forgotten:
                # So this ends even if the checker forgets after every call.
                most *= 2
                continue
            session.checked = last, entries[-1].link if entries else link or "start"
            if last == latest:
                return verdict

    async def final(self, session: Session, export: bytes | None) -> Verdict:
        origin = session.origin
        history = History(start=origin.start, entries=self._store.entries(session.info.id, 1))
        request = HistoryCheck(world=origin.world, history=history, export=export, trace=True)
        return await self._judge.check(request)
