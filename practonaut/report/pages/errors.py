"""The errors of a run's verdict, numbered, each with the call that caused it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from practonaut.base import limits
from practonaut.report.pages.calls import Change, Row
from practonaut.v1.verdict_pb2 import Verdict


@dataclass
class Error:
    """One error of a verdict. The page adds the call that caused it, and that call's changes."""

    number: int
    kind: str
    text: str
    ids: list[str]
    aspect: str
    condition: str
    # The revision that caused it; 0 if it was there from the start, and None if that is unknown.
    since: int | None
    row: Row | None = None
    changes: list[Change] = field(default_factory=list)


def errors_of(verdict: Mapping[str, Any]) -> list[Error]:
    return [
        Error(
            number,
            kind=error.get("class", ""),
            text=error.get("text", ""),
            ids=error.get("ids", []),
            aspect=error.get("aspect", ""),
            condition=error.get("condition", ""),
            since=error.get("since"),
        )
        for number, error in enumerate(verdict.get("errors", ()), 1)
    ]


def may_be_cut(errors: list[Error]) -> bool:
    """Whether a condition has as many errors as a verdict names, and so perhaps more."""
    counts = Counter(error.condition for error in errors)
    return max(counts.values(), default=0) >= limits.ERRORS_NAMED


def take_causes(errors: list[Error], traced: Verdict) -> None:
    """For errors that were stored without a cause, from a new verdict on the same history."""
    causes = {(one.kind, one.condition, one.aspect, *one.ids): one.since for one in traced.errors}
    for error in errors:
        error.since = causes.get((error.kind, error.condition, error.aspect, *error.ids))
