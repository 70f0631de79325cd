"""Sets the colours and arrowheads of what is selected. Places are on the screen."""

from practonaut.kinds.diagram.apps.driver import InputDriver
from practonaut.v1.board_pb2 import Arrow

# The colours that take one click, as a board spells them.
_QUICK_PICKS = {
    "stroke": ("", "#e03131", "#2f9e44", "#1971c2", "#f08c00"),
    "fill": ("", "#ffc9c9", "#b2f2bb", "#a5d8ff", "#ffec99"),
}
_ROW_Y = {"stroke": 124, "fill": 189}
_PICKS_X = (39, 66, 93, 120, 147)
_PICKER_X = 191
_HEADS_X = {"start": 44, "end": 84}
_HEADS_Y = 476
# A label adds two rows for its font.
_HEADS_Y_WITH_LABEL = 618


def set_colour(driver: InputDriver, aspect: str, colour: str) -> None:
    picks = _QUICK_PICKS[aspect]
    y = _ROW_Y[aspect]
    if colour in picks:
        driver.send("click", x=_PICKS_X[picks.index(colour)], y=y)
        return
    # From the default colour, which has no shades, one Tab leads to the field for any colour.
    set_colour(driver, aspect, "")
    driver.send("click", x=_PICKER_X, y=y)
    driver.press("Tab Control+a")
    # The first digits may be a colour that the drawing has, whose swatch would take the focus.
    # So the text is no colour at all until it is complete.
    driver.type("?" + colour.removeprefix("#"))
    driver.press("Home Delete")
    driver.send("click", x=_PICKER_X, y=y)


def set_heads(driver: InputDriver, arrow: Arrow, heads: str) -> None:
    for end, x in _HEADS_X.items():
        is_wanted = heads in (end, "both")
        if is_wanted != (arrow.heads in (end, "both")):
            driver.send("click", x=x, y=_HEADS_Y_WITH_LABEL if arrow.label else _HEADS_Y)
            driver.press("w Escape" if is_wanted else "q Escape")
