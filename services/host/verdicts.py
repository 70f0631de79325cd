"""Gets verdicts from the checker: in mid-attempt, building on the last; at the end, afresh."""

from contextlib import suppress
from typing import Any

from practonaut.services.host.judge import Forgotten, Judge
from practonaut.services.host.session import Session
from practonaut.services.host.store.queries import Store
from practonaut.v1.checker_pb2 import HistoryCheck
from practonaut.v1.history_pb2 import History
from practonaut.v1.verdict_pb2 import Verdict


class Verdicts:
    def __init__(self, store: Store, judge: Judge) -> None:
        self._store = store
        self._judge = judge

    async def current(self, session: Session, *, trace: bool, language: str = "") -> Verdict:
        id, latest = session.info.id, session.info.revision
        checked, session.checked = session.checked, None
        verdict = None
        if checked:
            revision, link = checked
            entries = self._store.entries(id, revision + 1) if revision < latest else []
            request = HistoryCheck(session=id, after=link, trace=trace, language=language)
            request.history.entries.extend(entries)
            with suppress(Forgotten):
                verdict = await self._judge.check(request)
        if verdict is None:
            request = self._whole(session, session=id, trace=trace, language=language)
            verdict = await self._judge.check(request)
        session.checked = latest, session.link if latest else "start"
        return verdict

    async def final(self, session: Session, export: bytes | None) -> Verdict:
        return await self._judge.check(self._whole(session, export=export, trace=True))

    def _whole(self, of: Session, /, **options: Any) -> HistoryCheck:
        history = History(start=of.origin.start, entries=self._store.entries(of.info.id, 1))
        return HistoryCheck(world=of.origin.world, history=history, **options)
