"""The rows that differ from the start, and which expectations each of them fits."""

from collections.abc import Iterator, Mapping, Sequence, Set

from practonaut.kinds.web.goals.language import Match
from practonaut.kinds.web.goals.row_index import RowIndex
from practonaut.kinds.web.goals.soft_deletes import marks_of
from practonaut.kinds.web.goals.values import fits, fits_after, is_blank, names_file, text_of
from practonaut.kinds.web.rows.model import AFTER, POSITION, Row, Scalar
from practonaut.services.checker.kinds.web.expectations import Expected, Pattern, Reference, Test
from practonaut.services.checker.kinds.web.rubric import Rubric
from practonaut.services.checker.kinds.web.surroundings import Surroundings

# Each row that is not as it was at the start, or None for one that is gone.
RowChanges = Mapping[str, Row | None]
# The rows that an expected row may be, by its name. A link to one that is not listed holds.
Candidates = Mapping[str, Set[str]]


class Difference:
    """One state, as far as the goal or the agent has touched it. Nothing else is looked at."""

    def __init__(self, rubric: Rubric, changes: RowChanges) -> None:
        self.rubric = rubric
        self.changes = changes
        self._start = rubric.start.rows
        rows = {id: row for id, row in sorted(changes.items()) if row is not None}
        self._untouched = {id for id in rubric.changes if id not in changes}
        rows |= {id: self._start[id] for id in rubric.changes if id in self._untouched}
        self.rows = rows | self._under_reused_ids(rows)
        self.index = RowIndex(self.rows)
        self._surroundings = Surroundings(rubric, changes, self.index)
        touched = (id for id in sorted(changes) if id in self._start)
        kept = [
            id for id in dict.fromkeys([*rubric.changes, *touched]) if id not in rubric.removals
        ]
        self.expected = [*map(rubric.expected_of, kept), *rubric.new_rows]
        self._names = {one.name for one in self.expected}
        # How many rows have been held against an expectation.
        self.comparisons = 0

    def fitting(self, expected: Expected, candidates: Candidates) -> list[str]:
        """The rows that are all that is expected."""
        return [
            id
            for id in self._worth_comparing(expected, candidates)
            if self.fits(expected, id, candidates) and self.may_be(expected, id)
        ]

    def fits(self, expected: Expected, id: str, candidates: Candidates) -> bool:
        return next(self.wrong_columns(expected, id, candidates), None) is None

    def may_be(self, expected: Expected, id: str) -> bool:
        """A start row may have been made anew with another id, unless links to it were left."""
        if expected.is_unused:
            tests = expected.pattern.tests
            named = [c for c, test in tests.items() if not (isinstance(test, Match) and test.any)]
            return self._surroundings.is_unused(id, named)
        if expected.condition and marks_of(self.rows[id]):
            return expected.pattern.asks_for_marks_of(self.rows[id]) and id not in self._untouched
        if id == expected.name:
            return True
        if id in self._untouched or expected.name in self._untouched:
            return False
        return expected.old is None or all(
            other in self.changes or other in self.rubric.removals
            for other in self.rubric.rows_linking_to(expected.name)
        )

    def wrong_columns(self, expected: Expected, id: str, candidates: Candidates) -> Iterator[str]:
        self.comparisons += 1
        row = self.rows[id]
        pattern = expected.pattern
        for column, test in pattern.tests.items():
            if isinstance(test, Match) and test.rank:
                if not self._surroundings.has_rank(id, column, test):
                    yield column
            elif isinstance(test, Match):
                if not fits_after(test, (expected.old or {}).get(column), row.get(column)):
                    yield column
            elif not self._passes(test, row.get(column), candidates):
                yield column
        generated = self.rubric.table(expected.table).generated
        for column in {**row, **(expected.old or {})}:
            if column in pattern.tests or column in generated or column.startswith(pattern.free):
                continue
            if expected.old is None:
                is_right = self._is_unfilled(expected.table, column, row[column])
            else:
                is_right = self._is_kept(expected, id, column, candidates) or any(
                    self._allows(one, column, row, candidates) for one in expected.allowed
                )
            if not is_right:
                yield column

    def _is_unfilled(self, table: str, column: str, value: Scalar) -> bool:
        profile = self.rubric.start.profile
        default = profile.defaults.get(f"{table}.{column}", profile.defaults.get(f"*.{column}"))
        return (
            is_blank(value)
            or value == default
            or column in (AFTER, POSITION)
            or profile.is_derived(table, column)
        )

    def _is_kept(self, expected: Expected, id: str, column: str, candidates: Candidates) -> bool:
        assert expected.old is not None
        value = self.rows[id].get(column)
        # A position shifts when another item comes or goes, so the order is judged as a whole.
        if column == POSITION:
            return True
        if column == AFTER and self._follows_the_same_row(expected.old, self.rows[id]):
            return True
        if column in expected.kept_links:
            return self._passes(expected.kept_links[column], value, candidates)
        return text_of(value) == text_of(expected.old.get(column))

    def _follows_the_same_row(self, old: Row, new: Row) -> bool:
        """In a list, apart from the items that have come or gone."""
        before = old.get(AFTER)
        for _ in self.changes:
            if self.changes.get(str(before), {}) is not None:
                break
            before = self._start[str(before)].get(AFTER)
        now = new.get(AFTER)
        for _ in self.changes:
            if now in self._start or now not in self.rows:
                break
            now = self.rows[str(now)].get(AFTER)
        return before == now

    def _allows(self, allowed: Pattern, column: str, row: Row, candidates: Candidates) -> bool:
        if column in allowed.tests:
            columns = allowed.tests if allowed.is_whole else [column]
            return all(self._passes(allowed.tests[c], row.get(c), candidates) for c in columns)
        return column.startswith(allowed.free)

    def _passes(self, test: Test, value: Scalar, candidates: Candidates) -> bool:
        if isinstance(test, Match):
            return fits(test, value)
        if not test.to_any:
            keys = self._keys(test, candidates)
            if keys and test.after:
                ids = (int(key) for key in keys if key.isdecimal())
                return isinstance(value, int) and any(id < value for id in ids)
            if keys and test.by_name:
                return any(names_file(value, path) for path in keys)
            return keys is None or text_of(value) in keys
        model = self.rubric.named[test.target]
        plain = {c: one for c, one in model.pattern.tests.items() if isinstance(one, Match)}
        return any(
            id not in self._untouched
            and all(fits(match, self.rows[id].get(column)) for column, match in plain.items())
            for id in self._rows_meant_by(value, test)
        )

    def _rows_meant_by(self, value: Scalar, reference: Reference) -> list[str]:
        index, link = self.index, reference.link
        if reference.by_name:
            files = index.in_table(link.table)
            return [id for id in files if names_file(value, index.value(id, link.column))]
        alike = index.alike(link.table, link.column, value)
        return [id for id in alike if text_of(index.value(id, link.column)) == text_of(value)]

    def _keys(self, reference: Reference, candidates: Candidates) -> set[str] | None:
        """The values by which a column may lead to the target. None if that is still open."""
        target, column = reference.target, reference.link.column
        if target in self._names and target not in candidates:
            return None
        if rows := candidates.get(target):
            return {text_of(self.index.value(id, column)) for id in rows} - {""}
        if target in self._start:
            return {text_of(self.rubric.resolved.index.value(target, column))}
        return set()

    def _worth_comparing(self, expected: Expected, candidates: Candidates) -> Sequence[str]:
        """The rows with the rarest of the values that are expected."""
        fewest = [self.index.in_table(expected.table)]
        for column, values in self._known_values(expected, candidates):
            if sum(map(len, fewest)) <= 1:
                break
            alike = [self.index.alike(expected.table, column, value) for value in values]
            fewest = min(fewest, alike, key=lambda lists: sum(map(len, lists)))
        return sorted({id for ids in fewest for id in ids})

    def _known_values(
        self, expected: Expected, candidates: Candidates
    ) -> Iterator[tuple[str, Sequence[Scalar] | Set[Scalar]]]:
        for column, test in expected.pattern.tests.items():
            if isinstance(test, Match):
                if test.one_of:
                    yield column, test.one_of
            elif test.to_any or test.by_name or test.after:
                continue
            elif (keys := self._keys(test, candidates)) is not None:
                yield column, keys
        patterns = (expected.pattern, *expected.allowed)
        unknown = {*self.rubric.table(expected.table).generated, AFTER, POSITION}
        for column, value in (expected.old or {}).items():
            if column in unknown or any(
                column in one.tests or column.startswith(one.free) for one in patterns
            ):
                continue
            if column not in expected.kept_links:
                yield column, [value]
            elif (keys := self._keys(expected.kept_links[column], candidates)) is not None:
                yield column, keys

    def _under_reused_ids(self, rows: Mapping[str, Row]) -> dict[str, Row]:
        """Rows to remove that look untouched, but whose parent's id may now be a new row's."""
        removals = self.rubric.removals
        reused = {id for id in removals if id in rows}
        found: dict[str, Row] = {}
        while reused:
            children = {other for id in reused for other in self.rubric.rows_linking_to(id)}
            reused = {id for id in children if id in removals and id not in self.changes}
            reused -= found.keys()
            found |= {id: self._start[id] for id in sorted(reused)}
        return found
