"""What a goal expects of single rows, column by column."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from practonaut.kinds.web.goals.language import WILDCARD, Match
from practonaut.kinds.web.goals.soft_deletes import marks_of
from practonaut.kinds.web.goals.values import fits
from practonaut.kinds.web.rows.model import Link, Row


@dataclass(frozen=True)
class Reference:
    """A link to a row whose id may not be known beforehand."""

    # A new row's name, or a start row's id.
    target: str
    link: Link
    # Any of the new rows that go by that name will do.
    to_any: bool = False
    # The target is a file, and the value need not be all of its path.
    by_name: bool = False
    # The value is no link, but a higher id than the target has.
    after: bool = False


Test = Match | Reference


@dataclass(frozen=True)
class Pattern:
    """The `values` of one condition or allowance."""

    tests: Mapping[str, Test] = field(default_factory=dict)
    # The columns whose names start with one of these are free, unless they have a test.
    free: tuple[str, ...] = ()
    # Of an option: it allows a change only if the row has all of its values.
    is_whole: bool = False

    @classmethod
    def of(cls, tests: Mapping[str, Test]) -> "Pattern":
        named = {column: test for column, test in tests.items() if not column.endswith(WILDCARD)}
        free = tuple(column.removesuffix(WILDCARD) for column in tests if column not in named)
        return cls(named, free)

    def asks_for_marks_of(self, row: Row) -> bool:
        """Whether a row that is marked as deleted has to be. To leave the mark free is not that."""
        tests = (self.tests.get(column) for column in marks_of(row))
        return any(isinstance(test, Match) and not fits(test, None) for test in tests)


@dataclass(frozen=True, eq=False)
class Expected:
    """A row that should be there at the end, or may be."""

    # A start row's id, "@name", or something else that is unique.
    name: str
    table: str
    pattern: Pattern
    # As it was at the start. None for a new row.
    old: Row | None = None
    # The id of the condition that asks for the new row.
    condition: str = ""
    # The id of the condition that asks for a start row's new value, by column.
    conditions: Mapping[str, str] = field(default_factory=dict)
    # Of a start row: the links that it must keep, and the changes that the guard allows.
    kept_links: Mapping[str, Reference] = field(default_factory=dict)
    allowed: tuple[Pattern, ...] = ()
    is_required: bool = True
    # Of a new row that is allowed only while nothing uses it.
    is_unused: bool = False

    @property
    def references(self) -> list[Reference]:
        tests = [test for one in (self.pattern, *self.allowed) for test in one.tests.values()]
        return [test for test in (*tests, *self.kept_links.values()) if isinstance(test, Reference)]
