"""Turns a state's mistakes into a verdict."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean

from practonaut import CHECKER_VERSION
from practonaut.kinds.web.goals.language import REST
from practonaut.kinds.web.goals.wording import catalogue_for
from practonaut.services.checker.kinds.web.difference import RowChanges
from practonaut.services.checker.kinds.web.mistakes import shortcomings_of
from practonaut.services.checker.kinds.web.raw_mistake import RawMistake
from practonaut.services.checker.kinds.web.rubric import Rubric
from practonaut.v1.verdict_pb2 import Mistake, Verdict


def verdict_on(
    rubric: Rubric, changes: RowChanges, answer: str | None, language: str, most_errors: int | None
) -> tuple[Verdict, list[RawMistake]]:
    """The verdict, and the mistake behind each of its errors. `most_errors` is per condition."""
    language = language or rubric.world.language
    shortcomings = shortcomings_of(rubric, changes, answer, language)
    mistakes = [one for one in shortcomings if not one.is_tolerated]
    verdict = Verdict(
        passed=not mistakes, conditions=rubric.findings(language), checker_version=CHECKER_VERSION
    )
    unmet = {mistake.condition for mistake in mistakes}
    for finding in verdict.conditions:
        finding.met = finding.id not in unmet
    verdict.score = _score(rubric, shortcomings)
    if REST not in unmet:
        verdict.progress = 1 - len(unmet) / len(rubric.goal.conditions)
    order = {finding.id: at for at, finding in enumerate(verdict.conditions)}
    named = _first_of_each(sorted(mistakes, key=lambda one: order[one.condition]), most_errors)
    if not changes and not rubric.goal.has_answer:
        named.insert(0, RawMistake("nothing_done", ""))
    say = catalogue_for(language)
    verdict.errors.extend(
        Mistake(
            kind=one.kind,
            text=say(f"error.{one.kind}", **one.values),
            ids=[id for id in dict.fromkeys([one.id, one.start_id]) if id],
            condition=one.condition,
            aspect=one.column,
        )
        for one in named
    )
    return verdict, named


def _score(rubric: Rubric, mistakes: Sequence[RawMistake]) -> float:
    """Each condition counts the same. One about several rows counts by those that were done."""
    by_condition = defaultdict(list)
    for one in mistakes:
        by_condition[one.condition].append(one)
    if REST in by_condition or any(one.kind == "over_limit" for one in mistakes):
        return 0
    shares = []
    for condition in rubric.goal.conditions:
        found = by_condition[condition.id]
        if found and condition.id in rubric.rows_to_do:
            undone = len({one.start_id for one in found})
            shares.append(max(0, 1 - undone / rubric.rows_to_do[condition.id]))
        else:
            shares.append(min((one.share for one in found), default=1))
    return fmean(shares)


def _first_of_each(mistakes: Sequence[RawMistake], most: int | None) -> list[RawMistake]:
    """A row that breaks several conditions in one way is named once."""
    counts: Counter[str] = Counter()
    named: dict[tuple[str, str, str], RawMistake] = {}
    for one in mistakes:
        counts[one.condition] += 1
        if most is None or counts[one.condition] <= most:
            named.setdefault((one.kind, one.id or f"{one.condition} {one.values}", one.column), one)
    return list(named.values())
