"""Edits that change a colour or a shape."""

from collections.abc import Sequence
from typing import Literal

from practonaut.kinds.diagram.board.colours import Palette
from practonaut.kinds.diagram.board.graph import Node
from practonaut.kinds.diagram.generating.choosing import Chooser
from practonaut.kinds.diagram.generating.edits.edit import Edit, name_of
from practonaut.kinds.diagram.generating.edits.suitability import is_box
from practonaut.kinds.diagram.generating.facts import MEMBERSHIP, about
from practonaut.kinds.diagram.generating.selections import Selection
from practonaut.kinds.diagram.generating.wording import Phrase

# Each colour that is asked for, with those that someone might already call by its name.
_SIMILAR_COLOURS = {
    "red": ("red", "pink", "orange"),
    "green": ("green", "teal"),
    "blue": ("blue", "cyan", "violet"),
    "yellow": ("yellow", "orange"),
}
# The palette's yellow stroke looks orange.
_STROKE_COLOURS = ("red", "green", "blue")
# The shapes that are asked for, by their family. Excalidraw's have none.
SHAPES = {
    "": ("rectangle", "ellipse", "diamond"),
    "task": ("user_task", "service_task", "manual_task", "script_task", "send_task"),
}


def fill(choose: Chooser) -> Edit:
    return _recolour(choose, "fill", [*_SIMILAR_COLOURS])


def outline(choose: Chooser) -> Edit:
    return _recolour(choose, "stroke", _STROKE_COLOURS)


def reshape(choose: Chooser) -> Edit:
    survey = choose.survey
    selection = choose.steps(lambda step: is_box(survey, step) and not step.caption)
    shapes = SHAPES[survey.family(selection.members[0])]
    present = {step.shape for step in selection.members}
    shape = choose.one_of([one for one in shapes if one not in present])
    edit = _restyle("reshape", selection, "shape", shape)
    edit.shares([MEMBERSHIP])
    return edit


def _recolour(choose: Chooser, aspect: Literal["fill", "stroke"], colours: Sequence[str]) -> Edit:
    survey = choose.survey
    palette = Palette(survey.traits)
    colour = choose.one_of(colours)

    def suits(step: Node) -> bool:
        now = getattr(step, aspect)
        is_similar = any(palette.matches(now, name, aspect) for name in _SIMILAR_COLOURS[colour])
        # A text that names a box has a stroke of its own, which could be meant too.
        has_two_strokes = aspect == "stroke" and step.caption is not None
        return is_box(survey, step) and not (is_similar or has_two_strokes or step.groups)

    return _restyle(aspect, choose.steps(suits), aspect, colour)


def _restyle(
    key: str, selection: Selection[Node], aspect: Literal["fill", "stroke", "shape"], value: str
) -> Edit:
    edit = Edit(key, steps=selection, style=Phrase(value))
    edit.writes(about(aspect, selection.members))
    for step in selection.members:
        edit.ask("styled", step=name_of(step), **{aspect: value})
        edit.do("set_style", id=name_of(step), **{aspect: value})
    return edit
