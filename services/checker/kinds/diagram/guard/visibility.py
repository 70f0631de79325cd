"""What showed at the start still shows, and what is new shows: not faded, covered or cut off."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from practonaut.kinds.diagram.board.colours import contrast, laid_over
from practonaut.kinds.diagram.board.graph import Edge, Node
from practonaut.kinds.diagram.board.polylines import Point, length_of, points_along, turned
from practonaut.services.checker.kinds.diagram.guard import bare_steps, exemptions
from practonaut.services.checker.kinds.diagram.guard.guarded_items import GuardedItem, label_holder
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.mistakes import RawMistake
from practonaut.services.checker.kinds.diagram.rendering.board import Rendering, paint
from practonaut.services.checker.kinds.diagram.rendering.contrast import (
    Mark,
    contrasts,
    labels_over,
)
from practonaut.services.checker.kinds.diagram.rendering.painter import Drawn, Label

# The least contrast ratios that show.
_TEXT_CONTRAST = 1.8
_LINE_CONTRAST = 1.35
_FILL_CONTRAST = 1.1
_HATCHING_CONTRAST = 1.15
# Thinner letters need more contrast: so much for each pixel by which their font is smaller.
_SMALLEST_USUAL_FONT = 16
_CONTRAST_PER_PIXEL = 0.25
# What was fainter than this share of its least ratio never showed. It may lose a fifth more.
_NEVER_SHOWED = 0.1
_MAY_FADE_TO = 0.8
# A shorter line has less ink, and counts as fainter.
_SHORT_LINE = 30
_DENSITY_OF_A_SHORT_LINE = 0.4
_POINTS_OF_A_LINE = 16
_COLUMNS_OF_A_LABEL = 8
_ROWS_OF_A_LABEL = 2
# How far from its tip a head is looked at.
_DEPTHS_OF_A_HEAD = (3, 9, 15)

# For each of a part's points, how well it shows: 1 is just enough.
_Strengths = list[float]


class _View(NamedTuple):
    """A node or an arrow in one rendering."""

    one: Node | Edge
    rendering: Rendering
    # The parts whose colours the goal dictates, so that only covering can be held against them.
    dictated: frozenset[str] = frozenset()
    # Whether the labels of the items with these ids may be written over each other.
    labels_may_meet: Callable[[str, str], bool] = lambda one, other: False
    # Whether the item with this id may lie on it.
    may_cover: Callable[[str], bool] = lambda id: False


def mistakes(guarded: GuardedItem, candidate: Candidate) -> Iterator[RawMistake]:
    if guarded.is_free("visibility"):
        return
    if _has_hatching_too_pale(guarded, candidate):
        yield guarded.mistake("illegible", "fill_too_faint", "visibility")
        return
    now = _View(
        guarded.now,
        candidate.rendering,
        exemptions.dictated_parts(guarded, candidate),
        partial(exemptions.labels_may_meet, candidate=candidate),
        partial(exemptions.may_cover, guarded=guarded, candidate=candidate),
    )
    before = guarded.before and _View(guarded.before, candidate.rubric.rendering)
    for part in _parts(guarded, candidate):
        new = part.strengths(now)
        if all(strength >= 1 for strength in new):
            continue
        old = part.strengths(before) if before else []
        if old and max(old) < _NEVER_SHOWED:
            continue
        enough = min(1, _MAY_FADE_TO * max(old)) if old else 1
        needed = part.least_share * (_share(old, enough) if old else 1)
        if _share(new, enough) < needed:
            # Authoring lightens the ink of a new step that does not show.
            is_new_step = not (guarded.before or guarded.is_nameless)
            yield guarded.mistake(
                "illegible", part.sentence, "ink" if is_new_step else "visibility"
            )
            return
    if _is_a_mere_note(guarded, candidate):
        yield guarded.mistake("illegible", "mere_note", "visibility")


def _is_a_mere_note(guarded: GuardedItem, candidate: Candidate) -> bool:
    now = guarded.now
    if not (isinstance(now, Node) and now.shape == "text"):
        return False
    is_plain = bare_steps.may_have_any_shape(guarded, candidate)
    return is_plain and not bare_steps.reads_as_a_step(now, candidate)


def _has_hatching_too_pale(guarded: GuardedItem, candidate: Candidate) -> bool:
    """Whether a fill that the goal asks for is thin lines in a tint, which nobody would see."""
    now = guarded.now
    drawn = candidate.rendering.drawn(now.id)
    if not isinstance(now, Node) or drawn.density == 1 or not now.fill:
        return False
    is_asked = any(rule.fill for rule in candidate.rubric.styles.get(candidate.role(now.id), []))
    is_new = now.fill != getattr(guarded.before, "fill", "")
    if not (is_asked and is_new) or "fill" in exemptions.as_asked(now, candidate):
        return False
    canvas = candidate.rendering.canvas
    return contrast(laid_over(paint(now.fill), canvas), canvas) < _HATCHING_CONTRAST


def _body(view: _View) -> _Strengths:
    """A shape shows by its outline, its fill or its image, and an arrow by its line."""
    drawn = view.rendering.drawn(view.one.id)
    line = drawn.stroke
    step = length_of(line) / _POINTS_OF_A_LINE
    points = points_along(line, [step * (at + 0.5) for at in range(_POINTS_OF_A_LINE)])
    is_short = not drawn.is_closed and length_of(line) < _SHORT_LINE
    density = drawn.line_density * (_DENSITY_OF_A_SHORT_LINE if is_short else 1)
    by_line = _of_line(view, drawn, points, density)
    if min(by_line) >= 1 or drawn.fill == "transparent":
        return by_line
    fill = Mark(view.one.id, points, drawn.layer, drawn.fill, drawn.opacity * drawn.density)
    return list(map(max, by_line, _strengths(fill, view, _FILL_CONTRAST)))


def _head(view: _View) -> _Strengths:
    return _tip(view, at_source=False)


def _second_head(view: _View) -> _Strengths:
    return _tip(view, at_source=True)


def _tip(view: _View, *, at_source: bool) -> _Strengths:
    assert isinstance(view.one, Edge)
    if view.one.heads not in (("both",) if at_source else ("both", "end")):
        return []
    line = view.rendering.route(view.one)
    points = points_along(line if at_source else line[::-1], _DEPTHS_OF_A_HEAD)
    return _of_line(view, view.rendering.drawn(view.one.id), points)


def _label(view: _View) -> _Strengths:
    id = label_holder(view.one)
    if (label := view.rendering.drawn(id).label) is None:
        return []
    ink = None if "label" in view.dictated else label.ink
    mark = Mark(id, _points_of(label), label.layer, ink, label.opacity, is_text=True)
    strengths = _strengths(mark, view, _least_contrast_of(label))
    for at, others in enumerate(labels_over(mark, view.rendering)):
        if not all(view.may_cover(one) or view.labels_may_meet(one, id) for one in others):
            strengths[at] = 0
    return strengths


def _least_contrast_of(label: Label) -> float:
    too_small_by = max(0, _SMALLEST_USUAL_FONT - label.font_size)
    return _TEXT_CONTRAST + _CONTRAST_PER_PIXEL * too_small_by


class _Part(NamedTuple):
    strengths: Callable[[_View], _Strengths]
    # So much of what showed must still show.
    least_share: float
    sentence: str


_BODY = _Part(_body, 0.6, "too_faint")
_LABEL = _Part(_label, 0.9, "label_hidden")
_HEADS = _Part(_head, 0.3, "head_hidden"), _Part(_second_head, 0.3, "head_hidden")


def _parts(guarded: GuardedItem, candidate: Candidate) -> list[_Part]:
    now = guarded.now
    if isinstance(now, Edge):
        return [_BODY, *_HEADS, _LABEL]
    if now.shape == "text":
        return [_LABEL]
    is_plain = bare_steps.may_have_any_shape(guarded, candidate)
    return [_LABEL] if is_plain and bare_steps.reads_as_a_step(now, candidate) else [_BODY, _LABEL]


def _of_line(view: _View, drawn: Drawn, points: list[Point], density: float = 1) -> _Strengths:
    ink = None if drawn.is_image or "line" in view.dictated else drawn.ink
    mark = Mark(view.one.id, points, drawn.layer, ink, drawn.opacity * density)
    return _strengths(mark, view, _LINE_CONTRAST)


def _strengths(mark: Mark, view: _View, least_contrast: float) -> _Strengths:
    ratios = contrasts(mark, view.rendering, view.may_cover)
    return [(ratio - 1) / (least_contrast - 1) for ratio in ratios]


def _share(strengths: _Strengths, enough: float) -> float:
    return sum(strength >= enough for strength in strengths) / len(strengths)


def _points_of(label: Label) -> list[Point]:
    rect = label.rect
    points = [
        (
            rect.left + rect.width * (column + 0.5) / _COLUMNS_OF_A_LABEL,
            rect.top + rect.height * (row + 0.5) / _ROWS_OF_A_LABEL,
        )
        for column in range(_COLUMNS_OF_A_LABEL)
        for row in range(_ROWS_OF_A_LABEL)
    ]
    return turned(points, rect.centre, label.angle)
