"""What a goal asks of a time, a token or an id that the app makes up.

Its value cannot be asked for. But whether there is one may be the whole job, as with `paid_at`.
Only a stamp, which says no more than when a row was saved or used, is left free.
"""

import re
from collections.abc import Iterable
from typing import Any

from practonaut.kinds.web.authoring.leeway import FILLED
from practonaut.kinds.web.rows.model import Scalar

_NOT_ZERO = {"lacks": ["0"]}
_OF_SAVING = "updated|modified|changed|edited|(update|modification|change|edit|m)(?=_?(time|date))"
_OF_CREATING = "created|inserted|(create|creation|c)(?=_?(time|date))"
_OF_USING = (
    "(last|current)_?(log(ged)?_?in|sign(ed)?_?in|seen|active|activity|access(ed)?|visit(ed)?)"
)
_LAST_EDITOR = re.compile(
    r"(((last_?)?(updated|modified|changed)|last_?edited)_?by(_?user)?"
    r"|last_?editor|updater|write_uid)(_?id)?",
    re.IGNORECASE,
)


def is_stamp(column: str) -> bool:
    """Going by its name."""
    return any(_names_a_time(column, event) for event in (_OF_SAVING, _OF_CREATING, _OF_USING))


def is_stamp_of_saving(column: str) -> bool:
    """Such as `updated_at` or `updated_by`, which a route with one more save sets too."""
    return _names_a_time(column, _OF_SAVING) or is_last_editor(column)


def is_stamp_of_creating(column: str) -> bool:
    return _names_a_time(column, _OF_CREATING)


def is_last_editor(column: str) -> bool:
    """Only its name tells it from an owner that "Assign to me" sets."""
    return _LAST_EDITOR.fullmatch(column.rpartition(".")[2]) is not None


def set_match(others: Iterable[Scalar]) -> dict[str, Any]:
    """Any value but "not set". The column's `others` show whether the app writes that as 0."""
    return _NOT_ZERO if any(value == 0 for value in others) else FILLED


def _names_a_time(column: str, event: str) -> bool:
    pattern = f"_?((date|time|last)_?)?({event})(_?(at|on|date|time|datetime|timestamp|ts|utc))?"
    return re.fullmatch(pattern, column.rpartition(".")[2], re.IGNORECASE) is not None
