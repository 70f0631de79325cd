"""A table of the rows in which a run's final state differs from its start. A kind fills it."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

_MOST_ROWS = 25
_MOST_CELLS = 20
_LONGEST_VALUE = 300
# So much of two long values is shown before the first place where they differ.
_CONTEXT = 60


@dataclass(frozen=True)
class Cell:
    """One column's value at the start and at the end. A missing value is empty."""

    column: str
    before: str
    after: str

    @property
    def excerpts(self) -> tuple[str, str]:
        """Both values or, of long ones, the part where they begin to differ."""
        start = 0
        if max(len(self.before), len(self.after)) > _LONGEST_VALUE:
            pairs = enumerate(zip_longest(self.before, self.after))
            first_difference = next((at for at, (old, new) in pairs if old != new), 0)
            start = max(0, first_difference - _CONTEXT)
        return _excerpt(self.before, start), _excerpt(self.after, start)


@dataclass(frozen=True)
class DifferingRow:
    name: str
    change: Literal["added", "changed", "removed"]
    cells: list[Cell]
    # The numbers of the errors about it.
    errors: list[int]

    @property
    def shown_cells(self) -> list[Cell]:
        return self.cells[:_MOST_CELLS]


@dataclass(frozen=True)
class RunDifferences:
    rows: list[DifferingRow]

    @property
    def shown_rows(self) -> list[DifferingRow]:
        """Those with errors come first."""
        return sorted(self.rows, key=lambda row: not row.errors)[:_MOST_ROWS]


def _excerpt(value: str, start: int) -> str:
    end = start + _LONGEST_VALUE
    return f"{'…' if start else ''}{value[start:end]}{'…' if len(value) > end else ''}"
