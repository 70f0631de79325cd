"""Each action by mouse and keys, as a person does it.

`item` is what the action is on, and `like` how that should come out, or what it should create.
"""

from typing import Any

from practonaut.apps.hands import Hands
from practonaut.board.rects import Rect
from practonaut.v1.board_pb2 import Arrow, Frame, Step

# The part of the screen that the palette does not cover.
CLEAR = Rect(120, 20, 1260, 660)
ZOOM_OUT = "Control+-"

# Where the palette has the shape that each kind starts as.
_PALETTE = {
    "start_event": (44, 146),
    "intermediate_throw_event": (90, 146),
    "end_event": (44, 192),
    "exclusive_gateway": (90, 192),
    "task": (44, 238),
}


def add_step(hands: Hands, item: None, like: Step, **_: Any) -> None:
    x, y = (
        _PALETTE.get(like.shape)
        or _PALETTE["task" if like.shape.endswith("task") else "exclusive_gateway"]
    )
    hands.send("click", x=x, y=y)
    hands.click(Rect.of(like).centre)
    hands.press("Escape")
    if like.shape not in _PALETTE:
        set_style(hands, like, like)
    if like.label:
        rename_step(hands, like, like)


def rename_step(hands: Hands, item: Step | Arrow, like: Step | Arrow, **_: Any) -> None:
    _select(hands, item)
    hands.press("e")
    hands.write(like.label, then="Enter")


def rename_frame(hands: Hands, item: Frame, like: Frame, **_: Any) -> None:
    hands.click((item.x + 15, Rect.of(item).centre[1]), count=2)
    hands.write(like.name, then="Enter")


def move_step(hands: Hands, item: Step, like: Step, **_: Any) -> None:
    hands.drag(Rect.of(item).centre, Rect.of(like).centre)


def set_style(hands: Hands, item: Step, like: Step, **_: Any) -> None:
    _select(hands, item)
    hands.press("r")
    hands.send("type", text=like.shape.replace("_", " "))
    hands.press("Enter")
    hands.press("Escape")


def delete_step(hands: Hands, item: Step, like: None, **_: Any) -> None:
    # Flows first, or the app would join the step's two neighbours.
    for one in hands.board().values():
        if isinstance(one, Arrow) and item.id in (one.source, one.target):
            disconnect(hands, one, None)
    disconnect(hands, item, None)


def disconnect(hands: Hands, item: Step | Arrow, like: None, **_: Any) -> None:
    _select(hands, item)
    hands.press("Delete")


def connect(hands: Hands, item: None, like: Arrow, source: Step, target: Step, **_: Any) -> None:
    hands.press("c")
    hands.click(Rect.of(source).centre)
    hands.click(Rect.of(target).centre)
    if like.label:
        hands.press("e")
        hands.write(like.label, then="Enter")


def rest(hands: Hands) -> None:
    """Selects nothing. For a moment after a drop, the app swallows one click."""
    hands.send("click", x=CLEAR.right, y=CLEAR.top, count=2)


# There is no `reconnect_end`: a step that is dropped on a flow would be spliced into it first.
set_frame, label_arrow = move_step, rename_step


def _select(hands: Hands, item: Step | Arrow) -> None:
    rest(hands)
    hands.click(hands.spot_on(item) if isinstance(item, Arrow) else Rect.of(item).centre)
