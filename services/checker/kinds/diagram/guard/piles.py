"""A pile can be too deep to examine. What is put there is not known to show, so it fails."""

from collections.abc import Iterator

from practonaut.kinds.diagram.board.polylines import box_around
from practonaut.services.checker.kinds.diagram.guard.guarded_items import GuardedItem
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.mistakes import RawMistake


def mistakes(guarded: GuardedItem, candidate: Candidate) -> Iterator[RawMistake]:
    rendering = candidate.rendering
    if guarded.now.id in rendering.unchanged or guarded.is_free("visibility"):
        return
    now = rendering.drawn(guarded.now.id)
    if guarded.before:
        old = candidate.rubric.rendering.drawn(guarded.before.id)
        if (old.line, old.fill) == (now.line, now.fill):
            return
    if rendering.everything.is_too_deep_at(box_around(now.line)):
        yield guarded.mistake("illegible", "in_a_pile", "visibility")
