"""Finds the mistakes of any condition by its id, whether the goal's own or the guard."""

from collections.abc import Iterator

from practonaut.kinds.diagram.goals.resolving import REST
from practonaut.services.checker.kinds.diagram.guard import mistakes_of_rest
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.mistakes import RawMistake
from practonaut.services.checker.kinds.diagram.rules import mistakes_of


def mistakes_under(condition: str, candidate: Candidate) -> Iterator[RawMistake]:
    if condition == REST:
        return mistakes_of_rest(candidate)
    return mistakes_of(candidate.rubric.by_id[condition], candidate)
