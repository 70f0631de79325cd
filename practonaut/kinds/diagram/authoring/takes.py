"""Compares two takes of the same job."""

from dataclasses import dataclass

from practonaut.client.owner import Owner
from practonaut.kinds.diagram.authoring.drafts import Draft
from practonaut.kinds.diagram.goals.optional import with_dependents
from practonaut.kinds.diagram.goals.resolving import all_names, kind_and_body
from practonaut.v1.goal_pb2 import Condition
from practonaut.validation.scratch import unmet


@dataclass(frozen=True)
class Comparison:
    # The ids of each take's conditions that the other take does not meet.
    only_first: list[str]
    only_second: list[str]
    # The takes did different things to one subject, or have nothing in common.
    contradictory: bool


def compare(first: Draft, second: Draft, owner: Owner) -> Comparison:
    only_first, only_second = _missed(first, second, owner), _missed(second, first, owner)
    unconfirmed = with_dependents(first.resolved, [one.id for one in only_first])
    agree = any(not one.stays and one.id not in unconfirmed for one in first.proposal.conditions)
    clash = not {*map(_subject, only_first)}.isdisjoint(map(_subject, only_second))
    return Comparison(
        [one.id for one in only_first], [one.id for one in only_second], clash or not agree
    )


def _missed(draft: Draft, other: Draft, owner: Owner) -> list[Condition]:
    ids = unmet(owner.check_file(draft.world, other.goal))
    return [condition for condition in draft.proposal.conditions if condition.id in ids]


def _subject(condition: Condition) -> tuple[str, frozenset[str]]:
    kind, body = kind_and_body(condition)
    names = frozenset(all_names(condition))
    # Two stray steps are two accidents, and no disagreement.
    return kind, names or frozenset([getattr(body, "label", "") or getattr(body, "name", "")])
