"""Tidies a goal's texts as the profile tidies the app's, so that a goal can be spelt naturally."""

from collections.abc import Mapping
from typing import TypeVar

from practonaut.base.jsonfiles import Format
from practonaut.kinds.web.goals.language import (
    Added,
    Best,
    Changed,
    Match,
    Removed,
    RowGoal,
)
from practonaut.kinds.web.goals.resolving import subject_of
from practonaut.kinds.web.rows.model import table_of
from practonaut.kinds.web.rows.profile import Profile, covers
from practonaut.kinds.web.rows.values import tidied

Part = TypeVar("Part", bound=Format)


def tidied_goal(goal: RowGoal, profile: Profile) -> RowGoal:
    if not profile.text:
        return goal
    return RowGoal.model_construct(
        conditions=[_tidied_part(one, profile) for one in goal.conditions],
        allow=[_tidied_part(one, profile) for one in goal.allow],
    )


def _tidied_part(part: Part, profile: Profile) -> Part:
    return part.model_copy(update=_tidied_fields(part, profile))


def _tidied_fields(part: Format, profile: Profile) -> Mapping[str, object]:
    if isinstance(part, Best):
        return {"options": [_tidied_part(option, profile) for option in part.options]}
    if not isinstance(part, Added | Changed | Removed):
        return {}
    table = table_of(subject_of(part))
    fields = {}
    if not isinstance(part, Removed):
        fields["values"] = _tidied_matches(part.values, table, profile)
    if not isinstance(part, Added):
        fields["where"] = _tidied_matches(part.where, table, profile)
    return fields


def _tidied_matches(matches: Mapping[str, Match], table: str, profile: Profile) -> dict[str, Match]:
    return {c: _tidied_match(match, f"{table}.{c}", profile) for c, match in matches.items()}


def _tidied_match(match: Match, column: str, profile: Profile) -> Match:
    if match.row:
        where = _tidied_matches(match.where, table_of(match.row), profile)
        return match.model_copy(update={"where": where})
    # A value that is copied from the rows has been cut already, and a second cut could take more.
    rules = [
        rule.model_copy(update={"remove": ()})
        for rule in profile.text
        if covers(rule.columns, column)
    ]
    if rules and match.one_of:
        values = [tidied(one, rules) if isinstance(one, str) else one for one in match.one_of]
        return match.model_copy(update={"one_of": values})
    if any(rule.ignore_case for rule in rules) and (match.contains or match.lacks or match.words):
        return match.model_copy(update={"ignore_case": True})
    return match
