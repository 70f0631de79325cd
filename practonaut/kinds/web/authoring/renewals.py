"""Makes sure that what is asked of a changed column is not true at the start."""

from collections.abc import Sequence
from typing import Any

from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.takes import Take
from practonaut.kinds.web.goals.language import Match
from practonaut.kinds.web.goals.values import fits, is_blank
from practonaut.kinds.web.rows.model import Scalar


def may_hold_at_start(spelt: Any, before: Scalar) -> bool:
    """Whether a match that asks for something may be met by the value that was there."""
    match = Match.model_validate(spelt)
    if match.any or match.row:
        return False
    # What the start has may be just as far from the day of some run.
    moves = match.in_days is not None or match.in_minutes is not None or match.as_of
    return not is_blank(before) if moves else fits(match, before)


def as_changed(spelt: Any) -> dict[str, Any]:
    return (spelt if isinstance(spelt, dict) else {"is": spelt}) | {"differs": True}


def is_incidental(finding: Finding, column: str, takes: Sequence[Take]) -> bool:
    """A take left it alone, or only looking at a page changed its row."""
    effects = [one for one in takes[0].effects if finding.row in one.rows]
    names = takes[0].start.rows[finding.row].values()
    is_by_looking = bool(effects) and all(
        one.move.name == "goto" or (one.role == "link" and one.label in names) for one in effects
    )
    return is_by_looking or any(column not in values for values in finding.values.values())
