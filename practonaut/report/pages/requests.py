"""Says what a call asked for. A refused call may hold anything, so nothing is taken for granted."""

from typing import Any

from practonaut.kinds.diagram.board.geometry import Point
from practonaut.report.pages.names import NamedBoard
from practonaut.report.pages.words import WORDS, quote, say

_PLAIN_TOOLS = (
    "observe",
    "look",
    "screenshot",
    "check_result",
    "explain_result",
    "finish",
    "undo",
    "reset",
    "submit",
)
_FREE_TEXTS = ("label", "name", "condition")
_MOST_LISTED = 8


def request_in_words(tool: str, arguments: Any, in_vain: bool, board: NamedBoard) -> str:
    """Empty for an action that changed the board, since its changes tell it better."""
    match tool, arguments:
        case _, {"cut": str()}:
            return say("call.too_long", tool=quote(tool))
        case "act", _ if not in_vain:
            return ""
        case "act", {"name": str(name), "params": dict(params)}:
            return say("call.tried", action=_action(name, params, board))
        case "act_batch", {"actions": list(actions)}:
            return say("call.tried_batch" if in_vain else "call.batch", count=len(actions))
        case "finish", {"note": str(note)} if note:
            return say("call.finish_with_note", note=quote(note))
        case _ if tool in _PLAIN_TOOLS:
            return WORDS["call"][tool]
    text = _input(tool, arguments)
    if text and isinstance(held := arguments.get("modifiers"), list):
        return say("phrase.holding", what=text, keys="+".join(map(str, held)))
    return text or say("call.other", tool=quote(tool))


def pointer_path(tool: str, arguments: Any) -> list[Point]:
    """Where an input put the pointer. The log leaves out a coordinate that is 0."""
    match tool, arguments:
        case "drag", {"path": list(spots)}:
            pass
        case "click" | "scroll", dict():
            spots = [arguments]
        case _:
            return []
    path = [(spot.get("x", 0), spot.get("y", 0)) for spot in spots if isinstance(spot, dict)]
    return path if all(isinstance(number, int | float) for spot in path for number in spot) else []


def _input(tool: str, arguments: Any) -> str:
    points = [_point(*spot) for spot in pointer_path(tool, arguments)]
    match tool, arguments:
        case "click", {"button": "right" | "middle" as button} if points:
            return say("call.other_click", button=button, point=points[0])
        case "click", _ if points:
            is_double = arguments.get("count") == 2
            return say("call.double_click" if is_double else "call.click", point=points[0])
        case "drag", _ if points:
            return say("call.drag", start=points[0], end=points[-1])
        case "scroll", _ if points:
            return say("call.scroll", point=_point(arguments.get("dx", 0), arguments.get("dy", 0)))
        case "type", {"text": str(text)}:
            return say("call.type", text=quote(text))
        case "key", {"keys": str(keys)}:
            return say("call.key", keys=quote(keys))
    return ""


def _point(x: object, y: object) -> str:
    x, y = (round(number) if isinstance(number, float) else number for number in (x, y))
    return say("phrase.point", x=x, y=y)


def _action(name: str, params: dict[str, Any], board: NamedBoard) -> str:
    """Such as `move step "Pay" (x 10, y 20)`."""

    def value_of(key: str, value: Any) -> str:
        match value:
            case str():
                return quote(value) if key in _FREE_TEXTS else board.meaning_of(value)
            case float():
                return f"{value:g}"
            case list():
                names = [value_of(key, one) for one in value[:_MOST_LISTED]]
                return ", ".join(names if len(value) <= _MOST_LISTED else [*names, "…"])
        return "…" if isinstance(value, dict) else str(value)

    words = [name.replace("_", " ")]
    if "id" in params:
        words.append(value_of("id", params["id"]))
    if others := [f"{key} {value_of(key, value)}" for key, value in params.items() if key != "id"]:
        words.append(f"({', '.join(others)})")
    return " ".join(words)
