"""Trusts a goal only once it has shown that it can fail a board."""

import threading

from cachetools import LRUCache, cached

from practonaut.base import limits
from practonaut.base.errors import BadInput
from practonaut.history.chain import world_hash
from practonaut.kinds.diagram.board.items import Item, altered
from practonaut.kinds.diagram.goals.resolving import REST
from practonaut.kinds.diagram.traits import traits_of
from practonaut.services.checker.kinds.diagram.judging.conditions import mistakes_under
from practonaut.services.checker.kinds.diagram.judging.optional import candidate_of
from practonaut.services.checker.kinds.diagram.judging.soundness import require_sound
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.rubric import Rubric
from practonaut.v1.board_pb2 import Arrow, Step
from practonaut.v1.world_pb2 import World

# What a rubric counts for in the cache, besides its document.
_RUBRIC_BYTES = 2**19


@cached(
    LRUCache(2 * limits.DOCUMENT_BYTES, lambda rubric: _RUBRIC_BYTES + len(rubric.world.document)),
    key=world_hash,
    lock=threading.Lock(),
)
def trusted_rubric(world: World) -> Rubric:
    """Raises `BadInput` unless the start, an empty board and a wrong one all fail."""
    require_sound(world.goal, traits_of(world.app))
    rubric = Rubric(world)
    whole = rubric
    if rubric.guard.optional:
        # This refuses a condition that names a step which is only optional.
        rubric.asking_for(frozenset())
        whole = rubric.asking_for(frozenset(one.id for one in rubric.guard.optional))
    start = Candidate(whole, rubric.start.items, rubric.start.looks)
    for condition in whole.conditions:
        if _is_met(condition.id, start) != condition.stays:
            flaw = (
                "must stay true, but is not true at the start"
                if condition.stays
                else 'is true at the start already. Remove it, or give it "stays": true'
            )
            raise BadInput(f'The condition "{condition.id}" {flaw}.')
    garbled = {id: _garbled(item) for id, item in rubric.start.items.items()}
    for name, items in ("An empty board", {}), ("A board with garbled labels", garbled):
        candidate = candidate_of(rubric, items, {})
        if all(_is_met(id, candidate) for id in (*(one.id for one in rubric.conditions), REST)):
            raise BadInput(f"{name} would meet the goal, so it cannot be trusted.")
    return rubric


def _is_met(id: str, candidate: Candidate) -> bool:
    return next(mistakes_under(id, candidate), None) is None


def _garbled(item: Item) -> Item:
    if isinstance(item, Arrow):
        return altered(item, source=item.target, target=item.source)
    return altered(item, label=f"{item.label[::-1]}?") if isinstance(item, Step) else item
