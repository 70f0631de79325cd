"""What the checker's general part calls to judge a web app. See `kinds/contract.py`."""

import time

from practonaut.base import limits
from practonaut.kinds.web.goals.resolving import start_in
from practonaut.kinds.web.rows.model import rows_hash
from practonaut.services.checker.kinds.web.dating import dated
from practonaut.services.checker.kinds.web.discarding import without_discarded
from practonaut.services.checker.kinds.web.replay import RowReplay, differences
from practonaut.services.checker.kinds.web.tracing import add_trace
from practonaut.services.checker.kinds.web.trust import trusted_rubric
from practonaut.services.checker.kinds.web.verdicts import verdict_on
from practonaut.v1.history_pb2 import Start
from practonaut.v1.verdict_pb2 import Verdict
from practonaut.v1.world_pb2 import World


class WebReplay(RowReplay):
    """Replayed rows that can be judged."""

    def verdict(self, language: str, *, trace: bool) -> Verdict:
        rubric = dated(self.rubric, self.times)
        changes = without_discarded(rubric, self.changes, self.edits)
        verdict, mistakes = verdict_on(rubric, changes, self.answer, language, limits.ERRORS_NAMED)
        verdict.revision = self.revision
        verdict.hash = self.hash
        if trace:
            add_trace(verdict, mistakes, self, rubric)
        return verdict


class WebJudge:
    """Judges snapshots and histories by one world's goal."""

    def __init__(self, world: World) -> None:
        self._rubric = trusted_rubric(world)

    def verdict_on_file(self, document: bytes, *, every_error: bool = False) -> Verdict:
        """The document is a snapshot, which holds no answer, and is taken to be today's."""
        rubric = self._rubric
        most_errors = None if every_error else limits.ERRORS_NAMED
        if document == rubric.world.document:
            verdict, _ = verdict_on(rubric, {}, None, "", most_errors)
            verdict.hash = rubric.start_hash
            return verdict
        end = start_in(document)
        rubric = dated(rubric, [time.time()])
        changes = without_discarded(rubric, differences(rubric.start.rows, end.rows))
        verdict, _ = verdict_on(rubric, changes, None, "", most_errors)
        verdict.hash = rows_hash(end.parts())
        return verdict

    def replay(self, start: Start) -> WebReplay:
        return WebReplay(self._rubric, start)
