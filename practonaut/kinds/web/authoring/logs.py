"""Tells the rows that an app logs by itself from content in a table that is named like a log."""

from collections import Counter
from collections.abc import Sequence

from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.noise import is_bookkeeping
from practonaut.kinds.web.authoring.takes import Take


def log_rows(findings: Sequence[Finding], takes: Sequence[Take]) -> set[str]:
    """The ids of those findings. A log may quote typed text, if that went into a record too."""
    in_records = Counter(
        text
        for one in findings
        if not is_bookkeeping(one.table)
        for text in one.surely_entered(takes)
    )

    def is_meant_for_the_log(text: str) -> bool:
        return any(take.fields_given(text) > in_records[text] for take in takes)

    return {
        one.id
        for one in findings
        if one.kind == "added"
        and is_bookkeeping(one.table)
        and not any(map(is_meant_for_the_log, one.surely_entered(takes)))
    }
