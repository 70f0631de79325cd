"""Names what is wrong with a state and an answer."""

from collections import defaultdict
from collections.abc import Iterator

from practonaut.kinds.web.goals.language import REST, Added, Best, Changed, Match
from practonaut.kinds.web.goals.sentences import GoalWording
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import PARENT, POSITION, Row, Scalar, table_of
from practonaut.services.checker.kinds.web.answers import answer_mistakes
from practonaut.services.checker.kinds.web.difference import Difference, RowChanges
from practonaut.services.checker.kinds.web.expectations import Expected
from practonaut.services.checker.kinds.web.pairing import pairing_of
from practonaut.services.checker.kinds.web.raw_mistake import RawMistake
from practonaut.services.checker.kinds.web.rubric import Rubric
from practonaut.services.checker.kinds.web.splitting import with_amounts_summed
from practonaut.services.checker.kinds.web.worth import worth_mistakes


def mistakes_in(rubric: Rubric, changes: RowChanges) -> list[RawMistake]:
    """Those that fail a state for which no answer has been given."""
    return [one for one in shortcomings_of(rubric, changes, None, "") if not one.is_tolerated]


def shortcomings_of(
    rubric: Rubric, changes: RowChanges, answer: str | None, language: str
) -> list[RawMistake]:
    """`answer` is JSON, or None if there is none."""
    wording = GoalWording(rubric.resolved, language)
    rows = _RowMistakes(Difference(rubric, with_amounts_summed(rubric, changes)), wording)
    return [*rows.all(), *answer_mistakes(rubric, answer, wording)]


class _RowMistakes:
    def __init__(self, difference: Difference, wording: GoalWording) -> None:
        self._difference = difference
        self._rubric = difference.rubric
        self._pairing = pairing_of(difference)
        self._wording = wording
        self._conditions = {one.id: one for one in self._rubric.goal.conditions}

    def all(self) -> Iterator[RawMistake]:
        for expected in self._difference.expected:
            id = self._pairing.rows.get(expected.name)
            if id is None:
                yield from self._absence(expected)
            elif not self._pairing.is_exact:
                for column in self._difference.wrong_columns(expected, id, self._pairing.anchors):
                    yield self._wrong_column(expected, id, column)
        extra = set(self._pairing.extra)
        for id, condition in self._rubric.removals.items():
            is_untouched = id not in self._difference.rows and id not in self._difference.changes
            if is_untouched or id in extra:
                row = self._wording.row(id)
                yield RawMistake("not_removed", condition, id, id, values={"row": row})
        for id in self._pairing.extra:
            if id not in self._rubric.removals:
                yield self._extra_row(id)
        yield from self._reorderings()
        yield from self._renumberings()
        for best in self._rubric.goal.conditions:
            if isinstance(best, Best):
                yield from worth_mistakes(best, self._rubric, self._final_row, self._wording)

    def _final_row(self, id: str) -> Row | None:
        """What has become of a start row."""
        if id in self._pairing.rows:
            return self._difference.rows[self._pairing.rows[id]]
        return None if id in self._difference.changes else self._rubric.start.rows[id]

    def _absence(self, expected: Expected) -> Iterator[RawMistake]:
        if not expected.is_required:
            return
        if expected.old is None:
            added = self._conditions[expected.condition]
            assert isinstance(added, Added)
            yield RawMistake("missing_row", added.id, values={"row": self._wording.new_row(added)})
            return
        id = expected.name
        for condition in dict.fromkeys([*expected.conditions.values(), REST]):
            yield RawMistake(
                "removed_row", condition, id, id, values={"row": self._wording.row(id)}
            )

    def _wrong_column(self, expected: Expected, id: str, column: str) -> RawMistake:
        wording = self._wording
        row = self._difference.rows[id]
        found = row.get(column)
        old = (expected.old or {}).get(column)
        values = {"column": column, "found": wording.stored(column, found)}
        if expected.old is None:
            start_id = ""
            values["row"] = wording.say("row.new", row=wording.row(id, row))
        else:
            start_id = expected.name
            values["row"] = wording.row(start_id)
        if column not in expected.pattern.tests:
            values["old"], values["found"] = wording.contrast(column, old, found)
            kind = "changed_value" if start_id else "extra_value"
            return RawMistake(kind, REST, id, start_id, column, values)
        condition = self._conditions[expected.conditions.get(column, expected.condition)]
        assert isinstance(condition, Added | Changed)
        match = condition.values[column]
        values["wanted"] = wording.wanted(match)
        if match.one_of and len(match.one_of) == 1 and not match.ignore_case:
            values["wanted"], values["found"] = wording.contrast(column, match.one_of[0], found)
        is_unchanged = start_id and text_of(found) == text_of(old)
        kind = "unchanged_value" if is_unchanged else "wrong_value"
        return RawMistake(kind, condition.id, id, start_id, column, values)

    def _extra_row(self, id: str) -> RawMistake:
        table = table_of(id)
        is_doubled = any(
            one.table == table and self._difference.fits(one, id, self._pairing.anchors)
            for one in self._rubric.new_rows
        )
        values = {"table": table, "values": self._wording.contents(id, self._difference.rows[id])}
        return RawMistake("doubled_row" if is_doubled else "extra_row", REST, id, values=values)

    def _reorderings(self) -> Iterator[RawMistake]:
        """In lists whose items have only a position. Equal items may swap places."""
        difference, start = self._difference, self._rubric.resolved.index
        # For each list: where each of its start items is now.
        lists: dict[tuple[str, Scalar], dict[str, int]] = defaultdict(dict)
        for one in difference.expected:
            patterns = (one.pattern, *one.allowed)
            may_move = any(POSITION in p.tests or POSITION.startswith(p.free) for p in patterns)
            if one.old and POSITION in one.old and one.name in self._pairing.rows and not may_move:
                row = difference.rows[self._pairing.rows[one.name]]
                lists[one.table, one.old.get(PARENT)][one.name] = _position(row)
        for (table, parent), positions in lists.items():
            for id in start.alike(table, PARENT, parent):
                is_untouched = id not in difference.changes and id not in self._rubric.removals
                if is_untouched and start.rows[id].get(PARENT) == parent:
                    positions.setdefault(id, _position(start.rows[id]))
            before = sorted(positions, key=lambda id: _position(start.rows[id]))
            for was, now in zip(before, sorted(before, key=positions.__getitem__), strict=True):
                if start.rows[was] | {POSITION: 0} != start.rows[now] | {POSITION: 0}:
                    id = self._pairing.rows.get(now, now)
                    values = {"row": self._wording.row(now)}
                    yield RawMistake("reordered_rows", REST, id, now, values=values)
                    break

    def _renumberings(self) -> Iterator[RawMistake]:
        """Where the guard lets a row's number change, as long as its list keeps its order."""
        for one in self._difference.expected:
            id = self._pairing.rows.get(one.name)
            if not (id and one.old):
                continue
            for column, test in (test for each in one.allowed for test in each.tests.items()):
                if isinstance(test, Match) and not self._keeps_its_place(one.name, column, test):
                    values = {"row": self._wording.row(one.name)}
                    yield RawMistake("reordered_rows", REST, id, one.name, values=values)

    def _keeps_its_place(self, id: str, column: str, match: Match) -> bool:
        start = self._rubric.resolved.index
        old, new = start.rows[id], self._final_row(id) or {}
        if not match.in_order or old.get(column) == new.get(column):
            return True
        lists = (start.alike(table_of(id), c, old.get(c)) for c in match.among)
        for other in min(lists, key=len, default=start.in_table(table_of(id))):
            was, now = start.rows[other], self._final_row(other)
            is_sibling = all(was.get(c) == old.get(c) for c in match.among)
            if now and is_sibling and _order(old, was, column) != _order(new, now, column):
                return False
        return True


def _order(first: Row, second: Row, column: str) -> int:
    a, b = (one if isinstance(one := row.get(column), int) else 0 for row in (first, second))
    return (a > b) - (a < b)


def _position(row: Row) -> int:
    return int(row.get(POSITION) or 0)
