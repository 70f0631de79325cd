"""Selects an element by mouse, whatever lies over it."""

from collections.abc import Sequence

from practonaut.kinds.diagram.apps.driver import CLOSE_ZOOM, InputDriver, area_of, cannot, spots_in
from practonaut.kinds.diagram.apps.excalidraw.aiming import Drawing

# Control picks a member out of its group, and makes a drag draw a box even over an element.
_DEEP = ["Control"]
_BOX_MARGIN = 3


def drawing_in(driver: InputDriver) -> Drawing:
    return Drawing(driver.observer.document(), driver.zoom)


def select(driver: InputDriver, id: str) -> None:
    """That element alone, even if it is in a group."""
    if driver.selected == {id}:
        return
    for least_zoom in 0, CLOSE_ZOOM, 1:
        driver.zoom_in(least_zoom)
        if _click_on(driver, id, _DEEP) and driver.selected == {id}:
            return
    _select_by_box(driver, id)
    if driver.selected != {id}:
        raise cannot(f"select {id}")


def select_with_groups(driver: InputDriver, ids: Sequence[str]) -> None:
    """The elements, and all that is in a group with one of them."""
    driver.zoom_in()
    drawing = drawing_in(driver)
    # A box replaces the selection, so one that is covered has to come first.
    first, *others = sorted(ids, key=lambda id: not drawing.where_clicks_hit(id).is_empty)
    deselect(driver)
    if not _click_on(driver, first, []):
        _select_by_box(driver, first)
    for id in others:
        if id not in driver.selected:
            _toggle(driver, id)
    if not driver.selected.issuperset(ids):
        raise cannot(f"select {', '.join(ids)}")


def deselect(driver: InputDriver) -> None:
    if driver.selected:
        # Taking up a tool drops the selection, and needs no empty spot.
        driver.press("r v")


def _click_on(driver: InputDriver, id: str, modifiers: list[str]) -> bool:
    drawing = drawing_in(driver)
    region = drawing.where_clicks_hit(id)
    if region.is_empty:
        return False
    if (beside_selection := region - drawing.held_by(driver.selected)).is_empty:
        deselect(driver)
    else:
        region = beside_selection
    in_view = region & area_of(driver.in_view)
    for spot in spots_in(in_view if in_view.area else region):
        driver.click(spot, modifiers=modifiers)
        if id in driver.selected:
            return True
        deselect(driver)
    return False


def _select_by_box(driver: InputDriver, id: str) -> None:
    """Then takes out whatever else the box has caught."""
    deselect(driver)
    box = drawing_in(driver).bounds_of(id).grown(_BOX_MARGIN)
    driver.drag((box.left, box.top), (box.right, box.bottom), modifiers=_DEEP)
    for other in sorted(driver.selected - {id}):
        if other in driver.selected:
            _toggle(driver, other)


def _toggle(driver: InputDriver, id: str) -> None:
    """Adds it to the selection, or takes it out."""
    drawing = drawing_in(driver)
    was_selected = id in driver.selected
    for spot in spots_in(drawing.where_clicks_hit(id) - drawing.handles_of(driver.selected)):
        driver.click(spot, modifiers=["Shift"])
        if (id in driver.selected) != was_selected:
            return
