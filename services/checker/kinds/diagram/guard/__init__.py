"""The condition that every goal has: everything else stays as it was, and all of it is legible."""

from collections.abc import Iterator
from itertools import chain, islice

from practonaut.services.checker.kinds.diagram.guard import (
    arrows,
    crossings,
    fields,
    labels,
    nodes,
    piles,
    placement,
    routes,
    visibility,
)
from practonaut.services.checker.kinds.diagram.guard.guarded_items import guarded_items
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.mistakes import RawMistake


def mistakes_of_rest(candidate: Candidate) -> Iterator[RawMistake]:
    """A change often spoils the rendering too. Then only the change is told."""
    told = set()
    for guard in nodes.mistakes, fields.of_document, arrows.mistakes, placement.mistakes:
        for mistake in guard(candidate):
            told.add(id(mistake.values.get("what")))
            yield mistake
    placed = crossings.placed_steps(candidate)
    for guarded in guarded_items(candidate):
        if id(guarded.what) in told:
            continue
        if in_a_pile := next(piles.mistakes(guarded, candidate), None):
            yield in_a_pile
        else:
            yield from routes.mistakes(guarded, placed, candidate)
            seen = chain(
                labels.mistakes(guarded, candidate), visibility.mistakes(guarded, candidate)
            )
            yield from islice(seen, 1)
