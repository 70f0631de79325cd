"""Finds the optional changes that were made on a board, so as to judge it as if asked for them."""

from collections.abc import Hashable, Mapping

from practonaut.kinds.diagram.board.graph import Looks
from practonaut.kinds.diagram.board.items import Item
from practonaut.kinds.diagram.goals.optional import with_dependents
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.rubric import Rubric
from practonaut.services.checker.kinds.diagram.rules import mistakes_of
from practonaut.v1.goal_pb2 import Condition


def candidate_of(
    rubric: Rubric, items: Mapping[str, Item], looks: Mapping[str, Looks]
) -> Candidate:
    if not rubric.guard.optional:
        return Candidate(rubric, items, looks)

    def without(ids: set[str]) -> Candidate:
        left = made - with_dependents(rubric.resolved, ids)
        return Candidate(rubric.asking_for(left), items, looks)

    made = frozenset(one.id for one in rubric.guard.optional)
    candidate = without(set())
    while True:
        unmet = _unmet(candidate)
        missed = unmet - made
        # An optional step or arrow must not take the place of an equal one that is asked for.
        wanted = {_what_it_adds(rubric.by_id[id]) for id in missed} - {None}
        rivals = (
            o.id for o in rubric.guard.optional if o.id in made and _what_it_adds(o) in wanted
        )
        tries = (without({id}) for id in rivals if id not in unmet)
        if better := next((one for one in tries if _unmet(one) - made < missed), None):
            candidate = better
        elif unmet & made:
            candidate = without(unmet & made)
        else:
            return candidate
        made = made.intersection(candidate.rubric.by_id)


def _unmet(candidate: Candidate) -> set[str]:
    return {
        one.id for one in candidate.rubric.conditions if next(mistakes_of(one, candidate), None)
    }


def _what_it_adds(condition: Condition) -> Hashable:
    match condition.WhichOneof("kind"):
        case "exists":
            return "step", condition.exists.label
        case "frame_named":
            return "frame", condition.frame_named.name
        case "connected":
            return "arrow", frozenset((condition.connected.source, condition.connected.target))
        case _:
            return None
