"""The page's calls on what a web session's entries did."""

from functools import lru_cache

from practonaut.client.owner import Owner
from practonaut.history.parts import changes_of
from practonaut.kinds.web.goals.wording import Wording
from practonaut.kinds.web.reports.rows import RowHistory
from practonaut.kinds.web.rows.model import Snapshot
from practonaut.services.player.kinds.web.live_page import data_url

_ROWS_OF_AN_ENTRY = 8
_snapshot_of = lru_cache(maxsize=4)(Snapshot.from_bytes)


class PastCalls:
    def __init__(self, owner: Owner) -> None:
        self._owner = owner

    def changed_rows(self, session: str, language: str) -> dict[str, list[str]]:
        """For each revision that changed rows, a sentence on each of the first few."""
        record = self._owner.record(session)
        start = _snapshot_of(record.world.document)
        wording = Wording(start, language)
        rows = RowHistory(start.rows)
        sentences = {}
        for entry in record.history.entries:
            ids = list(changes_of(entry.patch))
            before = {id: rows.now(id) for id in ids[:_ROWS_OF_AN_ENTRY]}
            rows.apply(entry)
            told = [wording.change(id, old, rows.now(id)) for id, old in before.items()]
            if len(ids) > len(told):
                told.append(wording.say("phrase.more", count=len(ids) - len(told)))
            if told:
                sentences[str(entry.revision)] = told
        return sentences

    def picture(self, session: str, revision: int) -> str | None:
        """The screenshot that a bench has kept of that revision, if there is one."""
        for call in reversed(self._owner.record(session).calls):
            if call.revision == revision and call.screenshot.data:
                return data_url(call.screenshot.data, call.screenshot.media_type)
        return None
