"""Confirms a draft by a second take of the same job."""

from dataclasses import dataclass

from practonaut.authoring.drafts import Draft
from practonaut.authoring.rehearsal import unmet
from practonaut.client.owner import Owner
from practonaut.goals.cast import kind_and_body, names_in
from practonaut.v1.goal_pb2 import Condition


@dataclass(frozen=True)
class Confirmation:
    # The ids of each take's conditions that the other take does not meet.
    only_first: list[str]
    only_second: list[str]
    # The takes did different things to one subject, or have nothing in common.
    contradictory: bool


def confirm(first: Draft, second: Draft, owner: Owner) -> Confirmation:
    """Unless they contradict each other, the first draft keeps only what both takes meet."""
    first.make_optional(())
    own = []
    for one, other in (first, second), (second, first):
        missed = unmet(owner.check_file(one.world, other.goal))
        own.append([condition for condition in one.proposal.conditions if condition.id in missed])
    first.make_optional([condition.id for condition in own[0]])
    shared = any(
        not one.stays and one.id not in first.optional for one in first.proposal.conditions
    )
    clash = not set(map(_subject, own[0])).isdisjoint(map(_subject, own[1]))
    if clash or not shared:
        first.make_optional(())
    else:
        first.tolerance.absorb(second.tolerance)
    only_first, only_second = ([one.id for one in side] for side in own)
    return Confirmation(only_first, only_second, clash or not shared)


def _subject(condition: Condition) -> tuple[str, frozenset[str]]:
    kind, body = kind_and_body(condition)
    names = frozenset(name for _, names in names_in(body) for name in names)
    # Two stray steps are two accidents, and no disagreement.
    return kind, names or frozenset([getattr(body, "label", "")])
