"""Selects an element by mouse, whatever lies over it."""

from collections.abc import Sequence

from practonaut.kinds.diagram.apps.excalidraw.aiming import Drawing
from practonaut.kinds.diagram.apps.hands import CLOSE_ZOOM, Hands, area_of, cannot, spots_in

# Control picks a member out of its group, and makes a drag draw a box even over an element.
_DEEP = ["Control"]
_BOX_MARGIN = 3


def drawing_in(hands: Hands) -> Drawing:
    return Drawing(hands.sight.document(), hands.zoom)


def select(hands: Hands, id: str) -> None:
    """That element alone, even if it is in a group."""
    if hands.selected == {id}:
        return
    for least_zoom in 0, CLOSE_ZOOM, 1:
        hands.come_close(least_zoom)
        if _click_on(hands, id, _DEEP) and hands.selected == {id}:
            return
    _draw_box_around(hands, id)
    for other in sorted(hands.selected - {id}):
        if other in hands.selected:
            _toggle(hands, other)
    if hands.selected != {id}:
        raise cannot(f"select {id}")


def select_with_groups(hands: Hands, ids: Sequence[str]) -> None:
    """The elements, and all that is in a group with one of them."""
    hands.come_close()
    drawing = drawing_in(hands)
    # A box replaces the selection, so one that is covered has to come first.
    first, *others = sorted(ids, key=lambda id: not drawing.where_clicks_hit(id).is_empty)
    deselect(hands)
    if not _click_on(hands, first, []):
        _draw_box_around(hands, first)
    for id in others:
        if id not in hands.selected:
            _toggle(hands, id)
    if not hands.selected.issuperset(ids):
        raise cannot(f"select {', '.join(ids)}")


def deselect(hands: Hands) -> None:
    if hands.selected:
        # Taking up a tool drops the selection, and needs no empty spot.
        hands.press("r v")


def _click_on(hands: Hands, id: str, modifiers: list[str]) -> bool:
    drawing = drawing_in(hands)
    region = drawing.where_clicks_hit(id)
    if region.is_empty:
        return False
    if (beside_selection := region - drawing.held_by(hands.selected)).is_empty:
        deselect(hands)
    else:
        region = beside_selection
    in_view = region & area_of(hands.in_view)
    for spot in spots_in(in_view if in_view.area else region):
        hands.click(spot, modifiers=modifiers)
        if id in hands.selected:
            return True
        deselect(hands)
    return False


def _draw_box_around(hands: Hands, id: str) -> None:
    deselect(hands)
    box = drawing_in(hands).bounds_of(id).grown(_BOX_MARGIN)
    hands.drag((box.left, box.top), (box.right, box.bottom), modifiers=_DEEP)


def _toggle(hands: Hands, id: str) -> None:
    """Adds it to the selection, or takes it out."""
    drawing, was_selected = drawing_in(hands), id in hands.selected
    for spot in spots_in(drawing.where_clicks_hit(id) - drawing.handles_of(hands.selected)):
        hands.click(spot, modifiers=["Shift"])
        if (id in hands.selected) != was_selected:
            return
