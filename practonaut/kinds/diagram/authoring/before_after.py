"""Draws the start and the goal of a draft side by side."""

from typing import Any

from practonaut.kinds.diagram.authoring.proposal import Proposal
from practonaut.kinds.diagram.board.items import board_of
from practonaut.kinds.diagram.board.schematic import side_by_side


def before_after_svg(proposal: Proposal) -> str:
    """The two boards as an SVG, with what comes and goes marked."""
    changes = proposal.changes
    altered = [
        (old, new)
        for old, new in changes.pairs
        if (old.label, old.shape, old.fill, old.stroke)
        != (new.label, new.shape, new.fill, new.stroke)
    ]
    going: list[Any] = [
        *changes.removed,
        *changes.erased,
        *(old for old, _ in (*altered, *changes.altered, *changes.reworked)),
    ]
    coming: list[Any] = [
        *changes.added,
        *changes.drawn,
        *changes.captions.values(),
        *(new for _, new in (*altered, *changes.altered, *changes.reworked)),
    ]
    sides = (proposal.start, going), (proposal.goal, coming)
    return side_by_side(
        *((board_of(items.values()), {one.id for one in marked}) for items, marked in sides),
        word=proposal.say.word,
    ).svg()
