"""Applies the author's choices of what is free, and notices one that names nothing."""

from collections.abc import Iterable
from typing import Any

from practonaut.base.catalogue import Catalogue
from practonaut.base.errors import BadInput
from practonaut.base.mentions import mentions
from practonaut.base.suggestions import did_you_mean
from practonaut.kinds.contract.authoring import Leeway
from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import Scalar
from practonaut.kinds.web.rows.profile import covers, fits

FREE = {"any": True}
FILLED = {"filled": True}


class LeewayRules:
    def __init__(self, leeway: Leeway) -> None:
        self._leeway = leeway
        self._used: set[object] = set()
        self._known: set[str] = set()

    def is_optional(self, finding: Finding) -> bool:
        self._known |= {finding.id, finding.table}
        named = [
            name
            for name in self._leeway.optional
            if name == finding.id or covers((name,), finding.table)
        ]
        self._used.update(named)
        return bool(named)

    def freed(self, finding: Finding, column: str) -> dict[str, Any] | None:
        """What the column must be, if the author has said that its value does not matter."""
        self._known |= {column, f"{finding.table}.{column}"}
        if self._any(self._leeway.free, finding, column):
            return FREE
        return FILLED if self._any(self._leeway.filled, finding, column) else None

    def loosened(self, finding: Finding, column: str, seen: list[Scalar]) -> dict[str, Any] | None:
        """What a text must be, if the author has said anything. `seen` is what the takes had."""
        ignore_case = self._any(self._leeway.ignore_case, finding, column)
        text = text_of(seen[0])
        parts = [
            (name, part)
            for name, part in self._leeway.contains
            if names(name, finding, column) and mentions(text, part, ignore_case=ignore_case)
        ]
        others = [one for one in self._leeway.alternatives if names(one[0], finding, column)]
        banned = [one for one in self._leeway.lacks if names(one[0], finding, column)]
        self._used.update([*parts, *banned] or others)
        if parts or banned:
            tests = {"contains": parts, "lacks": banned}
            match: dict[str, Any] = {
                test: [part for _, part in pairs] for test, pairs in tests.items() if pairs
            }
        elif others or ignore_case:
            match = {"one_of": [*seen, *(other for _, other in others)]}
        else:
            return None
        return match | {"ignore_case": True} if ignore_case else match

    def require_all_used(self, say: Catalogue) -> None:
        leeway = self._leeway
        for name, part in leeway.contains:
            if (name, part) not in self._used:
                hint = "" if name in self._known else did_you_mean(name, self._known)
                raise BadInput(say("problem.not_contained", name=name, text=part) + hint)
        pairs = (*leeway.alternatives, *leeway.lacks)
        unused = [name for name, text in pairs if (name, text) not in self._used]
        given = (*leeway.free, *leeway.filled, *leeway.ignore_case, *leeway.optional)
        for name in (*unused, *(name for name in given if name not in self._used)):
            hint = did_you_mean(name, self._known - {name})
            raise BadInput(say("problem.no_such_value", name=name) + hint)

    def _any(self, given: Iterable[str], finding: Finding, column: str) -> bool:
        fitting = [name for name in given if names(name, finding, column)]
        self._used.update(fitting)
        return bool(fitting)


def names(name: str, finding: Finding, column: str) -> bool:
    """Whether the author means this column, by "body", "notes.body" or "c2.body"."""
    in_full = (f"{finding.table}.{column}", f"{finding.id}.{column}")
    return fits((name,), column) or any(fits((name,), one) for one in in_full)
