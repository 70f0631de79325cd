"""Works out which row is which: each expected row is paired with one that is there.

Ids do not count, so rows are paired by their content. Rows that others link to, the anchors, come
first. Once they are paired, every link is a plain value, and the rest is one assignment problem.
Anchors that look alike are told apart by the rows that link to them. That is exact, without trying
any out, wherever the links form trees. Other cases are searched, up to a limit.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from practonaut.base.errors import NoVerdict
from practonaut.kinds.web.goals.dates import clock_in
from practonaut.services.checker.kinds.web.assignment import best_assignment
from practonaut.services.checker.kinds.web.difference import Candidates, Difference
from practonaut.services.checker.kinds.web.expectations import Expected

_MOST_COMPARISONS_IN_A_SEARCH = 300_000
# A row that is wrong is compared with so many others at most, to say what is wrong with it.
_MOST_LOOKALIKES = 30


@dataclass(frozen=True)
class Pairing:
    # The row of each expected one that has any, by its name. It may be only the most similar.
    rows: Mapping[str, str]
    # The anchors' share of `rows`, for following links.
    anchors: Candidates
    # The rows that nothing expects or allows.
    extra: Sequence[str]
    is_exact: bool


def pairing_of(difference: Difference) -> Pairing:
    """An exact pairing if there is one, or else one that shows what is wrong."""
    return _Matcher(difference).best()


class _Matcher:
    def __init__(self, difference: Difference) -> None:
        self._difference = difference
        self._expected = {one.name: one for one in difference.expected}
        # For each anchor, the rows that must link to it.
        self._linking: dict[str, list[Expected]] = defaultdict(list)
        for one in (*difference.expected, *difference.rubric.unlimited):
            for target in dict.fromkeys(r.target for r in one.references if not r.to_any):
                if target in self._expected:
                    self._linking[target] += [one] if one.is_required else []
        self._most_comparisons = 0

    def best(self) -> Pairing:
        candidates: dict[str, set[str]] = {}
        for name, one in self._expected.items():
            if name in self._linking and (rows := self._difference.fitting(one, candidates)):
                candidates[name] = set(rows)
        is_consistent = self._narrow(candidates)
        guess = self._completed(candidates)
        if guess.is_exact or not is_consistent:
            return guess
        self._most_comparisons = self._difference.comparisons + _MOST_COMPARISONS_IN_A_SEARCH
        return self._search(candidates) or guess

    def _search(self, candidates: dict[str, set[str]]) -> Pairing | None:
        """Tries each candidate of the anchor that has fewest."""
        undecided = [name for name, rows in candidates.items() if len(rows) > 1]
        if not undecided or not self._could_be_exact(candidates):
            return None
        name = min(undecided, key=lambda one: len(candidates[one]))
        for id in sorted(candidates[name]):
            if self._difference.comparisons > self._most_comparisons:
                raise NoVerdict(
                    "Too many of the goal's new rows look alike and link to each other. "
                    "Give them values that tell them apart."
                )
            trial = {other: rows - {id} for other, rows in candidates.items()} | {name: {id}}
            if self._narrow(trial):
                guess = self._completed(trial)
                if found := guess if guess.is_exact else self._search(trial):
                    return found
        return None

    def _narrow(self, candidates: dict[str, set[str]]) -> bool:
        """Drops the candidates that cannot be right. If none of an anchor's can, they all stay."""
        is_consistent = True
        undecided = True
        while undecided:
            undecided = False
            for name, rows in candidates.items():
                if len(rows) > 1:
                    kept = {id for id in rows if self._is_supported(name, id, candidates)}
                    is_consistent = is_consistent and bool(kept)
                    if kept and kept != rows:
                        candidates[name] = kept
                        undecided = True
        return is_consistent

    def _is_supported(self, name: str, id: str, candidates: dict[str, set[str]]) -> bool:
        """Whether the row's own links hold, and enough rows link to it."""
        others = candidates[name]
        candidates[name] = {id}
        is_supported = self._difference.fits(self._expected[name], id, candidates)
        if is_supported:
            linking = self._linking[name]
            options = {
                one.name: dict.fromkeys(self._options(one, candidates), 1) for one in linking
            }
            is_supported = len(best_assignment(options)) == len(linking)
        candidates[name] = others
        return is_supported

    def _options(self, expected: Expected, candidates: Candidates) -> list[str]:
        rows = self._difference.fitting(expected, candidates)
        if expected.name in candidates:
            return [id for id in rows if id in candidates[expected.name]]
        return rows

    def _could_be_exact(self, candidates: Candidates) -> bool:
        allowed = self._allowed(candidates)
        options = {name: self._options(one, candidates) for name, one in self._expected.items()}
        return self._is_complete(self._assigned(options, allowed), allowed)

    def _completed(self, candidates: Candidates) -> Pairing:
        """Pairs the anchors with some of their candidates, and then all other rows."""
        difference = self._difference
        rows = self._assigned({name: sorted(ids) for name, ids in candidates.items()}, set())
        anchors = [one for name, one in self._expected.items() if name in self._linking]
        rows |= self._lookalikes(anchors, rows, set(), candidates)
        fixed = {name: {rows[name]} if name in rows else set() for name in self._linking}
        taken = set(rows.values())
        allowed = self._allowed(fixed)
        others = [one for name, one in self._expected.items() if name not in self._linking]
        options = {
            one.name: [id for id in difference.fitting(one, fixed) if id not in taken]
            for one in others
        }
        rows |= self._assigned(options, allowed)
        is_exact = self._is_complete(rows, allowed) and all(
            difference.fits(one, rows[one.name], fixed) for one in anchors if one.name in rows
        )
        rows |= self._lookalikes(others, rows, allowed, fixed)
        accounted_for = allowed | set(rows.values())
        extra = [id for id in difference.rows if id not in accounted_for]
        return Pairing(rows, fixed, extra, is_exact)

    def _allowed(self, candidates: Candidates) -> set[str]:
        unlimited = self._difference.rubric.unlimited
        return {id for one in unlimited for id in self._difference.fitting(one, candidates)}

    def _is_complete(self, rows: Mapping[str, str], allowed: set[str]) -> bool:
        has_all = all(name in rows for name, one in self._expected.items() if one.is_required)
        return has_all and len(allowed | set(rows.values())) == len(self._difference.rows)

    def _assigned(self, options: Mapping[str, Sequence[str]], allowed: set[str]) -> dict[str, str]:
        """Covers the most required rows and rows that are not allowed anyway. Ids break ties."""
        covered = len(options) + 2

        def weight(name: str, id: str) -> int:
            needs = sum([self._expected[name].is_required, id not in allowed])
            return needs * covered + (2 if id == name else 1)

        return best_assignment(
            {name: {id: weight(name, id) for id in ids} for name, ids in options.items()}
        )

    def _lookalikes(
        self,
        expected: Sequence[Expected],
        rows: Mapping[str, str],
        allowed: set[str],
        candidates: Candidates,
    ) -> dict[str, str]:
        """For the required rows that are not there: the row that was probably meant to be each."""
        difference = self._difference
        taken = set(rows.values())
        missing = [one for one in expected if one.name not in rows]
        found = {one.name: one.name for one in missing if one.name in difference.rows}
        found = {name: id for name, id in found.items() if id not in taken}
        taken |= allowed | difference.rubric.start.rows.keys() & difference.rows.keys()
        options = {}
        for one in missing:
            can_have_a_new_id = one.old is None or one.conditions or not self._has_key(one)
            if one.is_required and one.name not in found:
                free = (id for id in difference.index.in_table(one.table) if id not in taken)
                nearest = zip(free, range(_MOST_LOOKALIKES), strict=False)
                likeness = {
                    id: self._likeness(one, id, candidates)
                    for id, _ in nearest
                    if can_have_a_new_id or self._is_made_again(one, id, candidates)
                }
                options[one.name] = {id: alike for id, alike in likeness.items() if alike > 0}
        return found | best_assignment(options)

    def _is_made_again(self, expected: Expected, id: str, candidates: Candidates) -> bool:
        """It is the start's row, but for the time of day at which it was made."""
        wrong = self._difference.wrong_columns(expected, id, candidates)
        return all(clock_in(self._difference.rows[id].get(column)) for column in wrong)

    def _has_key(self, expected: Expected) -> bool:
        return bool(self._difference.rubric.table(expected.table).key)

    def _likeness(self, expected: Expected, id: str, candidates: Candidates) -> int:
        """Positive if at most half of the columns are wrong, or only one."""
        if not self._difference.may_be(expected, id):
            return 0
        wrong = len(list(self._difference.wrong_columns(expected, id, candidates)))
        columns = len(self._difference.rows[id].keys() | expected.pattern.tests.keys())
        return max(columns // 2, 1) + 1 - wrong
