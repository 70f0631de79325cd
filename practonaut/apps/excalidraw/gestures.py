"""Each action by mouse and keys, as a person does it.

`item` is what the action is on, and `like` how that should come out, or what it should create.
"""

from typing import Any

from practonaut.apps.hands import Hands
from practonaut.board.colours import Palette
from practonaut.board.rects import Rect
from practonaut.traits import traits_of
from practonaut.v1.board_pb2 import Arrow, Frame, Step

# The part of the screen that no toolbar or panel covers.
CLEAR = Rect(230, 90, 1260, 650)
ZOOM_OUT = "Control+-"

_TOOLS = {"rectangle": "r", "ellipse": "o", "diamond": "d", "text": "t"}
_COLOURS = (
    "transparent black white gray bronze cyan blue violet grape pink green teal yellow orange red"
)
_COLOUR_KEYS = dict(zip(_COLOURS.split(), "qwertasdfgzxcvb", strict=True))
_HANDLE_OFFSET = 6


def add_step(hands: Hands, item: None, like: Step, **_: Any) -> None:
    rect = Rect.of(like)
    hands.press(_TOOLS[like.shape])
    if like.shape == "text":
        hands.click((rect.left, rect.centre[1]))
    else:
        hands.drag(rect[:2], rect[2:])
        hands.press("Enter")
    hands.write(like.label, then="Escape")
    _paint(hands, Step(), like)


def rename_step(hands: Hands, item: Step | Arrow, like: Step | Arrow, **_: Any) -> None:
    _select(hands, item)
    hands.press("Enter")
    hands.write(like.label, then="Escape")


def move_step(hands: Hands, item: Step, like: Step, **_: Any) -> None:
    if item.groups:
        hands.click(Rect.of(item).centre, modifiers=["Control"])
    x, y = Rect.of(item).centre
    hands.drag((x, y), (x + like.x - item.x, y + like.y - item.y))


def resize_step(hands: Hands, item: Step, like: Step, **_: Any) -> None:
    _select(hands, item)
    beside = _HANDLE_OFFSET / hands.view().width
    hands.drag(Rect.of(item).grown(beside)[2:], Rect.of(like).grown(beside)[2:])


def set_style(hands: Hands, item: Step, like: Step, **_: Any) -> None:
    if item.shape == like.shape:
        _select(hands, item)
        _paint(hands, item, like)
        return
    # This version of the app cannot change a shape, so it is drawn again, and so are its arrows.
    arrows = [
        a
        for a in hands.board().values()
        if isinstance(a, Arrow) and item.id in (a.source, a.target)
    ]
    for arrow in arrows:
        disconnect(hands, arrow)
    delete_step(hands, item)
    add_step(hands, None, like)
    for arrow in arrows:
        connect(hands, None, arrow)


def delete_step(hands: Hands, item: Step | Arrow | Frame, like: None = None, **_: Any) -> None:
    _select(hands, item)
    hands.press("Delete")


def connect(hands: Hands, item: None, like: Arrow, **_: Any) -> None:
    hands.press("a")
    hands.drag(_tip(like, "start"), _tip(like, "end"))
    if like.label:
        hands.press("Enter")
        hands.write(like.label, then="Escape")


def reconnect_end(hands: Hands, item: Arrow, like: Arrow, end: str, **_: Any) -> None:
    _select(hands, item)
    hands.drag(_tip(item, end), _tip(like, end))


def add_frame(hands: Hands, item: None, like: Frame, **_: Any) -> None:
    hands.press("f")
    hands.drag(Rect.of(like)[:2], Rect.of(like)[2:])
    rename_frame(hands, like, like)


def rename_frame(hands: Hands, item: Frame, like: Frame, **_: Any) -> None:
    hands.click(_name_of(hands, item), count=2)
    hands.write(like.name, then="Enter")


def group_steps(hands: Hands, item: None, like: None, ids: list[str], **_: Any) -> None:
    board = hands.board()
    for id in ids:
        hands.click(Rect.of(board[id]).centre, modifiers=["Shift"])
    hands.press("Control+g")


def ungroup(hands: Hands, item: None, like: None, id: str, **_: Any) -> None:
    member = next(
        one for one in hands.board().values() if isinstance(one, Step) and id in one.groups
    )
    hands.click(Rect.of(member).centre)
    hands.press("Control+Shift+g")


def rest(hands: Hands) -> None:
    """Selects nothing."""
    hands.send("click", x=CLEAR.right, y=CLEAR.top)


set_frame, label_arrow = move_step, rename_step
disconnect = delete_frame = delete_step


def _select(hands: Hands, item: Step | Arrow | Frame) -> None:
    if isinstance(item, Arrow):
        hands.click(hands.spot_on(item))
    elif isinstance(item, Frame):
        hands.click(_name_of(hands, item))
    else:
        hands.click(Rect.of(item).centre, modifiers=["Control"] * bool(item.groups))


def _paint(hands: Hands, was: Step, like: Step) -> None:
    """The app's pickers each have a key, and so has each colour in them."""
    palette = Palette(traits_of("excalidraw"))
    for aspect, picker in ("stroke", "s"), ("fill", "g"):
        if getattr(like, aspect) != getattr(was, aspect):
            hands.press(picker)
            hands.press(_COLOUR_KEYS[palette.name_of(getattr(like, aspect), aspect)])
            hands.press("Escape")


def _name_of(hands: Hands, frame: Frame) -> tuple[float, float]:
    return frame.x + 3 / hands.view().width, frame.y - 11 / hands.view().width


def _tip(arrow: Arrow, end: str) -> tuple[float, float]:
    x, y = arrow.points[:2] if end == "start" else arrow.points[-2:]
    return x, y
