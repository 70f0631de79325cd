"""Finds the input after which each error arose, and when each unmet condition was lost."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from practonaut.kinds.web.goals.language import REST
from practonaut.services.checker.kinds.web.discarding import without_discarded
from practonaut.services.checker.kinds.web.mistakes import mistakes_in
from practonaut.services.checker.kinds.web.raw_mistake import RawMistake
from practonaut.services.checker.kinds.web.replay import RowEdit, RowReplay
from practonaut.services.checker.kinds.web.rubric import Rubric
from practonaut.v1.verdict_pb2 import Verdict

# Earlier states are judged until they have held so many changed rows and conditions in all.
_MOST_ROWS_JUDGED = 20_000
_FEWEST_STATES_JUDGED = 8


def add_trace(
    verdict: Verdict, mistakes: Sequence[RawMistake], replay: RowReplay, rubric: Rubric
) -> None:
    """`mistakes` are those behind the verdict's errors, in their order."""
    edits = defaultdict(list)
    for edit in replay.edits:
        edits[edit.id].append(edit)
    unmet = [finding for finding in verdict.conditions if not finding.met]
    lost = _lost_after({finding.id for finding in unmet}, replay, rubric, verdict)
    for finding in unmet:
        if finding.id in lost:
            finding.lost_after = lost[finding.id]
        else:
            finding.never_met = True
    for error, mistake in zip(verdict.errors, mistakes, strict=True):
        if mistake.id:
            error.since = _last_cause(mistake, edits[mistake.id])
        elif mistake.kind in ("wrong_answer", "gave_up", "missed_impossibility"):
            error.since = replay.answered
        else:
            error.since = lost.get(mistake.condition, 0)


def _last_cause(mistake: RawMistake, edits: Sequence[RowEdit]) -> int:
    """The last entry that made or removed the row, or changed the column at fault."""
    for edit in reversed(edits):
        if edit.before is None or edit.after is None or mistake.kind == "reordered_rows":
            return edit.revision
        if edit.before.get(mistake.column) != edit.after.get(mistake.column):
            return edit.revision
    # A row that was edited until nothing expected it any more.
    return edits[-1].revision if edits and mistake.condition == REST else 0


def _lost_after(
    unmet: set[str], replay: RowReplay, rubric: Rubric, verdict: Verdict
) -> dict[str, int]:
    """Goes back through the states. In a long history it takes strides, and then halves them."""
    revisions = list(dict.fromkeys([0, *(edit.revision for edit in replay.edits)]))

    @cache
    def unmet_at(position: int) -> set[str]:
        changes = without_discarded(rubric, replay.changes_at(revisions[position]), replay.edits)
        return {mistake.condition for mistake in mistakes_in(rubric, changes)}

    size = len({edit.id for edit in replay.edits}) + len(rubric.goal.conditions)
    most_states = max(_MOST_ROWS_JUDGED // size, _FEWEST_STATES_JUDGED)
    stride = 1 + len(revisions) // most_states
    verdict.sampled = stride > 1 and bool(unmet)
    lost: dict[str, int] = {}
    later = len(revisions) - 1
    while later > 0 and len(lost) < len(unmet):
        earlier = max(later - stride, 0)
        for id in unmet - unmet_at(earlier) - lost.keys():
            met, broken = earlier, later
            while broken - met > 1:
                middle = (met + broken) // 2
                met, broken = (met, middle) if id in unmet_at(middle) else (middle, broken)
            lost[id] = revisions[broken]
        later = earlier
    return lost
