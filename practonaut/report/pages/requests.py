"""Says what a call asked for. A refused call may hold anything, so nothing is taken for granted."""

from typing import Any

from practonaut.base.canvas import Point
from practonaut.kinds.contract.reports import Narrator
from practonaut.report.pages.words import quote, say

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


def request_in_words(tool: str, arguments: Any, narrator: Narrator, *, had_effect: bool) -> str:
    """Empty for an action that had an effect, since its changes describe it better."""
    match tool, arguments:
        case _, {"cut": str()}:
            return say("call.too_long", tool=quote(tool))
        case "act", _ if had_effect:
            return ""
        case "act", {"name": str(name), "params": dict(params)}:
            return say("call.tried", action=narrator.describe_action(name, params))
        case "act_batch", {"actions": list(actions)}:
            return say("call.batch" if had_effect else "call.tried_batch", count=len(actions))
        case "finish", {"note": str(note)} if note:
            return say("call.finish_with_note", note=quote(note))
        case _ if tool in _PLAIN_TOOLS:
            return say.table("call")[tool]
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
