"""The random choices of one task."""

from collections.abc import Callable, Sequence
from random import Random
from typing import TypeVar

from practonaut.kinds.diagram.board.graph import Edge, Node
from practonaut.kinds.diagram.board.relations import gap_between
from practonaut.kinds.diagram.generating.selections import (
    Selection,
    arrow_selections,
    by_label,
    step_selections,
)
from practonaut.kinds.diagram.generating.survey import Survey

T = TypeVar("T")
Member = TypeVar("Member", Node, Edge)

# Where the structure offers a selection, it is taken this often.
_SHARE_STRUCTURAL = 0.55
# How many steps an edit names by their labels.
_LIST_LENGTHS = (1, 1, 1, 1, 2, 3)
# A new arrow leads to one of so many nearest steps, as it would in a real drawing.
_NEAREST = 5


class NoChoice(Exception):
    """The drawing has nothing that the edit could be about."""


class Chooser:
    """Draws from what a drawing offers. Seed `chance` before each task."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.chance = Random()
        self._named = [step for step in survey.steps.values() if step.id in survey.named]
        self._structural = step_selections(survey)
        self._arrows = arrow_selections(survey)

    def one_of(self, options: Sequence[T]) -> T:
        if not options:
            raise NoChoice
        return self.chance.choice(options)

    def unused(self, texts: Sequence[str]) -> str:
        return self.one_of([text for text in texts if self.survey.names.is_unused(text)])

    def steps(self, suits: Callable[[Node], bool], *, single: bool = False) -> Selection[Node]:
        structural = _suitable(self._structural, suits, single)
        named = [*filter(suits, self._named)]
        if not named or (structural and self.chance.random() < _SHARE_STRUCTURAL):
            return self._any_phrase(structural)
        count = 1 if single else min(len(named), self.chance.choice(_LIST_LENGTHS))
        return by_label(self.chance.sample(named, count))

    def step_near(self, other: Node, suits: Callable[[Node], bool]) -> Node:
        """One that has a name."""
        steps = (step for step in self._named if step is not other and suits(step))
        nearest = sorted(steps, key=lambda step: round(gap_between(step.rect, other.rect)))
        return self.one_of(nearest[:_NEAREST])

    def arrows(self, suits: Callable[[Edge], bool], *, single: bool = False) -> Selection[Edge]:
        return self._any_phrase(_suitable(self._arrows, suits, single))

    def _any_phrase(self, selections: list[Selection[Member]]) -> Selection[Member]:
        """Each kind of phrase is as likely as any other, however many selections it has."""
        key = self.one_of(sorted({one.phrase.key for one in selections}))
        return self.one_of([one for one in selections if one.phrase.key == key])


def _suitable(
    selections: list[Selection[Member]], suits: Callable[[Member], bool], single: bool
) -> list[Selection[Member]]:
    return [
        one
        for one in selections
        if not (single and len(one.members) > 1) and all(map(suits, one.members))
    ]
