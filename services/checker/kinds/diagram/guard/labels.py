"""A label is whole, large enough, the right way up, and plainly belongs to its item."""

import math
from collections.abc import Iterator

from practonaut.kinds.diagram.board.colours import contrast, laid_over
from practonaut.kinds.diagram.board.graph import TOLERANCE, Edge, Node
from practonaut.kinds.diagram.board.labels import comparable
from practonaut.kinds.diagram.board.polylines import (
    angle_between,
    box_around,
    closed,
    distance_to_line,
    encloses,
)
from practonaut.services.checker.kinds.diagram.guard import exemptions
from practonaut.services.checker.kinds.diagram.guard.guarded_items import GuardedItem, label_holder
from practonaut.services.checker.kinds.diagram.guard.label_owners import (
    distance_from,
    is_plainly_its_own,
    lies_at_another,
    muddles_a_name,
)
from practonaut.services.checker.kinds.diagram.guard.strikes import (
    is_on,
    is_put_on_a_label,
    is_struck_out,
    spoils,
)
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.mistakes import RawMistake
from practonaut.services.checker.kinds.diagram.rendering.board import Rendering, box_of, paint
from practonaut.services.checker.kinds.diagram.rendering.painter import Drawn, Label
from practonaut.services.checker.kinds.diagram.rendering.spacing import Spacing
from practonaut.v1.board_pb2 import Frame, Scenery, Step

_SMALLEST_FONT = 8
# A text on its side can be read, and one that is turned further cannot.
_MOST_TURN = math.radians(100)
_LEAST_UNCUT = 0.95
# A box that is wider, against the least that its words can need, has room to spare.
_WIDEST_FONT = 1.2
# A label stays legible on hatching of up to this contrast ratio. Or the ratio, times the share of
# the area that is hatched, is up to this share of the label's.
_QUIET_HATCHING = 2
_SHARE_OF_THE_LETTERS = 0.07
# Smaller letters are as fine as the hatching itself.
_SMALLEST_ON_HATCHING = 16
_MORE_DISTANCE = 10
_MOST_OVERFLOW = 50
_LEAST_INSIDE = 0.75
# This share of a label's width, at either end, may reach onto a step.
_OUTERMOST_LETTERS = 0.1
_ON_A_BORDER = 10
# No box keeps an arrow's label in place, so a second blank line pushes it off the arrow.
_ORDINARY_ON_AN_ARROW = Spacing(blank_lines=1)


def mistakes(guarded: GuardedItem, candidate: Candidate) -> Iterator[RawMistake]:
    now = guarded.now
    label = candidate.rendering.drawn(label_holder(now)).label
    is_unchanged = {now.id, label_holder(now)} <= candidate.rendering.unchanged
    if is_unchanged or guarded.is_free("visibility"):
        return
    if _is_padded(guarded, candidate):
        yield guarded.mistake("illegible", "padded", "visibility")
    if isinstance(now, Node) and now.kind == "step":
        yield from _of_others_labels(now, guarded, candidate)
    if label:
        yield from _of_label(label, guarded, candidate)


def _of_others_labels(
    step: Node, guarded: GuardedItem, candidate: Candidate
) -> Iterator[RawMistake]:
    """What a step's place or size does to the labels around it."""
    is_put = exemptions.is_put_by_agent(step.id, candidate)
    is_chosen = is_put or exemptions.is_sized_by_agent(step.id, candidate)
    if is_chosen and is_put_on_a_label(step, candidate):
        yield guarded.mistake("illegible", "on_a_label", "visibility")
    elif is_put and muddles_a_name(step.id, candidate.rendering):
        before = guarded.before
        if not (before and muddles_a_name(before.id, candidate.rubric.rendering)):
            yield guarded.mistake("illegible", "name_unclear", "visibility")


def _of_label(label: Label, guarded: GuardedItem, candidate: Candidate) -> Iterator[RawMistake]:
    now = guarded.now
    before = guarded.before
    start = candidate.rubric.rendering
    old = start.drawn(label_holder(before)).label if before else None
    has_same_words = before is not None and before.label == now.label
    is_cut_off = label.uncut < _LEAST_UNCUT * (old.uncut if old and has_same_words else 1)
    if label.font_size < min(_SMALLEST_FONT, old.font_size if old else math.inf):
        yield guarded.mistake("illegible", "too_small", "visibility")
    elif (
        is_cut_off
        or _has_outgrown_its_box(label, old)
        or _is_newly_lost_in_hatching(guarded, candidate)
    ):
        yield guarded.mistake("illegible", "label_hidden", "visibility")
    elif label.breaks_a_word and not (old and old.breaks_a_word):
        yield guarded.mistake("illegible", "broken_word", "visibility")
    elif _is_upside_down(label) and not (old and _is_upside_down(old)):
        yield guarded.mistake("illegible", "upside_down", "visibility")
    elif _strays(label, guarded, candidate) or (
        lies_at_another(now, candidate.rendering)
        and not (before and lies_at_another(before, start))
    ):
        yield guarded.mistake("illegible", "label_astray", "visibility")
    elif _is_put_on_a_step(label, old, guarded, candidate):
        yield guarded.mistake("illegible", "label_on_step", "visibility")
    elif _is_put_on_an_arrow(label, old, guarded, candidate):
        yield guarded.mistake("illegible", "label_struck_out", "visibility")
    elif _is_dragged(label, old, guarded, candidate) and not is_plainly_its_own(
        now.id, candidate.rendering
    ):
        yield guarded.mistake("illegible", "label_unclear", "visibility")


def _is_padded(guarded: GuardedItem, candidate: Candidate) -> bool:
    """Whether it has more whitespace than is ordinary, than it had, and than the goal spells."""
    spacing = Spacing.of(_typed_label(guarded.now, candidate.rendering))
    ordinary = _ORDINARY_ON_AN_ARROW if isinstance(guarded.now, Edge) else Spacing()
    if not (guarded.now.label and spacing.exceeds(ordinary)):
        return False
    rubric = candidate.rubric
    known = [_typed_label(guarded.before, rubric.rendering)] if guarded.before else []
    for one in rubric.world.goal.conditions:
        known += [one.exists.label, one.labelled.label, one.connected.label, one.frame_named.name]
    return spacing.exceeds(
        ordinary, *(Spacing.of(text) for text in known if comparable(text) == guarded.now.label)
    )


def _typed_label(one: Node | Edge, rendering: Rendering) -> str:
    item = rendering.items[label_holder(one)]
    if isinstance(item, Scenery):
        return ""
    return item.name if isinstance(item, Frame) else item.label


def _has_outgrown_its_box(label: Label, old: Label | None) -> bool:
    """A box that was measured for the old words tells how wide this font's letters are."""
    if not (old and old.widths and label.widths):
        return False
    (box, least), (old_box, old_least) = label.widths, old.widths
    if abs(box - old_box) > 1 or not 0 < old_least < least:
        return False
    needed = least * min(old_box / old_least, _WIDEST_FONT)
    return _LEAST_UNCUT * needed > box + label.font_size


def _is_newly_lost_in_hatching(guarded: GuardedItem, candidate: Candidate) -> bool:
    if not _is_lost_in_hatching(guarded.now, candidate.rendering):
        return False
    was_lost = guarded.before and _is_lost_in_hatching(guarded.before, candidate.rubric.rendering)
    return not (was_lost or exemptions.as_asked(guarded.what, candidate))


def _is_lost_in_hatching(one: Node | Edge, rendering: Rendering) -> bool:
    """Whether the lines of its fill are so strong and dense that they drown the letters."""
    drawn = rendering.drawn(one.id)
    label = rendering.drawn(label_holder(one)).label
    if label is None or drawn.density == 1 or not isinstance(rendering.items[one.id], Step):
        return False
    lines, letters = (
        contrast(laid_over(colour, rendering.canvas), rendering.canvas)
        for colour in (paint(drawn.fill, drawn.opacity), paint(label.ink, label.opacity))
    )
    is_outweighed = lines * drawn.density > _SHARE_OF_THE_LETTERS * letters
    return lines > _QUIET_HATCHING and (is_outweighed or label.font_size < _SMALLEST_ON_HATCHING)


def _is_upside_down(label: Label) -> bool:
    return angle_between(label.angle, 0) > _MOST_TURN


def _strays(label: Label, guarded: GuardedItem, candidate: Candidate) -> bool:
    if isinstance(guarded.now, Node) and guarded.now.shape == "text":
        return False
    drawn = candidate.rendering.drawn(guarded.now.id)
    # A label that is bound to an arrow leaves it only if its box or its blank lines push it off.
    is_bound = label.reach == math.inf
    most_distance = label.rect.height / 2 + label.font_size if is_bound else label.reach
    most_overflow = 0.0
    least_inside = _LEAST_INSIDE
    start = candidate.rubric.rendering
    if guarded.before and (old := start.drawn(label_holder(guarded.before)).label):
        was = start.drawn(guarded.before.id)
        most_distance = max(most_distance, distance_from(was, old.rect.centre) + _MORE_DISTANCE)
        most_overflow = _overflow(old, was)
        least_inside *= _share_inside(old, was)
    overflows = not label.reach and (
        _overflow(label, drawn) > most_overflow + _MOST_OVERFLOW
        or _share_inside(label, drawn) < least_inside
    )
    return overflows or distance_from(drawn, label.rect.centre) > most_distance


def _is_put_on_a_step(
    label: Label, old: Label | None, guarded: GuardedItem, candidate: Candidate
) -> bool:
    """The agent chose a label's place if it dragged it, placed its step, or led its flow."""
    now = guarded.now
    if isinstance(now, Node):
        is_placed = exemptions.is_put_by_agent(now.id, candidate)
    else:
        is_led_anew = now.points != getattr(guarded.before, "points", None)
        is_placed = is_led_anew and _has_still_ends(now, candidate)
    # An event that gets another kind also gets the usual size, and may so grow into its label.
    if _is_at_default_or_old_place(label, old) and not is_placed:
        return False
    was_on_one = guarded.before and _lies_on_a_step(guarded.before, candidate.rubric.rendering)
    return not was_on_one and _lies_on_a_step(now, candidate.rendering)


def _is_put_on_an_arrow(
    label: Label, old: Label | None, guarded: GuardedItem, candidate: Candidate
) -> bool:
    if _is_at_default_or_old_place(label, old):
        return False
    was_struck = guarded.before and is_struck_out(guarded.before.id, candidate.rubric.rendering)
    if not was_struck and is_struck_out(guarded.now.id, candidate.rendering):
        return True
    is_on_its_flow = isinstance(guarded.now, Edge) and spoils(
        candidate.rendering.route(guarded.now), label
    )
    return is_on_its_flow and _is_dragged(label, old, guarded, candidate)


def _is_dragged(
    label: Label, old: Label | None, guarded: GuardedItem, candidate: Candidate
) -> bool:
    """Whether it has a new place that is not the default, and has not just followed its item."""
    now, before = guarded.now, guarded.before
    if label.is_at_default_place or not 0 < label.reach < math.inf:
        return False
    if old is None or before is None:
        return True
    (x, y), (old_x, old_y) = label.rect.centre, old.rect.centre
    if isinstance(now, Edge):
        if not _has_still_ends(now, candidate):
            return False
    elif isinstance(before, Node):
        # The app lays out anew the label of a step that gets another shape or kind of event.
        if (now.shape, now.looks.get("event")) != (before.shape, before.looks.get("event")):
            return False
        x += before.rect.centre[0] - now.rect.centre[0]
        y += before.rect.centre[1] - now.rect.centre[1]
    # Other words may need more lines, or fewer.
    growth = abs(label.rect.height - old.rect.height)
    return math.dist((x, y), (old_x, old_y)) > TOLERANCE + growth


def _is_at_default_or_old_place(label: Label, old: Label | None) -> bool:
    has_stayed = old is not None and math.dist(old.rect.centre, label.rect.centre) <= TOLERANCE
    return label.is_at_default_place or has_stayed


def _has_still_ends(edge: Edge, candidate: Candidate) -> bool:
    return all(exemptions.is_unmoved(id, candidate) for id in edge.ends if id)


def _lies_on_a_step(one: Node | Edge, rendering: Rendering) -> bool:
    """Whether a label that belongs beside its item lies on a step, its own included."""
    drawn = rendering.drawn(one.id)
    label = drawn.label
    if label is None or not 0 < label.reach < math.inf:
        return False
    centre = label.rect.centre
    for id in rendering.everything.touching(label.rect):
        outline = rendering.drawn(id).line
        holds_it = id != one.id and box_around(outline).holds(box_around(drawn.line))
        if holds_it or not isinstance(rendering.items[id], Step):
            continue
        if label.is_at_default_place and (isinstance(one, Node) or id in one.ends):
            # The app writes the label of a boundary event, or of a short flow, half on its step.
            if (
                encloses(outline, centre)
                and distance_to_line(closed(outline), centre) > _ON_A_BORDER
            ):
                return True
        elif is_on(label, outline, spared=_OUTERMOST_LETTERS):
            return True
    return False


def _overflow(label: Label, drawn: Drawn) -> float:
    inner = box_of(label)
    outer = box_around(drawn.line)
    across = max(outer.left - inner.left, inner.right - outer.right)
    return max(0, across, outer.top - inner.top, inner.bottom - outer.bottom)


def _share_inside(label: Label, drawn: Drawn) -> float:
    """Of as much of the label as could lie inside its step."""
    inner = box_of(label)
    outer = box_around(drawn.line)
    most = min(inner.width, outer.width) * min(inner.height, outer.height)
    return inner.within(outer).area / most if most else 1
