"""Finds the columns that an app writes when a record's page is merely opened."""

import re
from collections.abc import Callable, Iterable, Sequence

from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.takes import Take, label_of

_OF_VIEWING = re.compile(
    r"(page_?|num_?|n_|total_?)?(views|hits)|(view|views|hit|page_?view)_?count(er)?|times_?viewed"
    r"|last_?(viewed|opened|accessed)(_?(at|on|by))?",
    re.IGNORECASE,
)
_NAMES_A_COUNT = re.compile(r"(?<!\d )\b(views|hits|(view|hit) count)", re.IGNORECASE)


def view_counts(
    tables: Iterable[str],
    columns_of: Callable[[str], set[str]],
    content: Sequence[Finding],
    take: Take,
) -> set[tuple[str, str]]:
    """Their tables and columns. One is content if a field or a button of the take names it."""
    named = {(t, c) for t in tables for c in filter(_OF_VIEWING.fullmatch, columns_of(t))}
    if any(_NAMES_A_COUNT.search(label_of(move)) for move in take.moves):
        return named - {(one.table, column) for one in content for column in one.columns}
    return named
