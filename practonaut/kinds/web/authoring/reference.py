"""Turns a session's steps into actions that name each element by its role and name."""

from collections.abc import Iterable
from typing import Any

from practonaut.kinds.web.actions import Target, name_and_params
from practonaut.v1 import web_pb2
from practonaut.v1.input_pb2 import Input
from practonaut.v1.web_pb2 import WebStep
from practonaut.worlds.formats import Move

# `fill` and `select` focus their field themselves.
_SETTING = ("fill", "select")
_WAIT = Move(name="wait", params={})
_SELECT_ALL = ("Control+a", "Meta+a", "ControlOrMeta+a")


def moves_of(steps: Iterable[WebStep]) -> list[Move]:
    moves: list[Move] = []
    for step in steps:
        match step.WhichOneof("kind"):
            case "action":
                name, params = name_and_params(step.action)
                elements = {key: one for key, one in _elements(step).items() if key in params}
                moves.append(Move(name=name, params=params | elements))
            case "input":
                _append_input(moves, step)
            # The app saved by itself, so a faster replay must give it time before it moves on.
            case None if moves and moves[-1] != _WAIT:
                moves.append(_WAIT)
    return moves[:-1] if moves[-1:] == [_WAIT] else moves


def _move_of(step: WebStep) -> Move | None:
    """None for a step that a reference can do without."""
    if step.HasField("meaning"):
        name, params = name_and_params(step.meaning)
        elements = _elements(step) if name in _SETTING else {}
        return Move(name=name, params=elements | params) if name else None
    return _move_of_input(step.input, _elements(step))


def _move_of_input(input: Input, elements: dict[str, Any]) -> Move | None:
    match input.WhichOneof("kind"):
        case "click" if elements:
            options = {
                "button": input.click.button if input.click.button != "left" else "",
                "count": input.click.count if input.click.count > 1 else 0,
                "modifiers": list(input.modifiers),
            }
            return Move(name="click", params=elements | {k: v for k, v in options.items() if v})
        case "drag" if "to" in elements and elements["to"] != elements.get("ref"):
            return Move(name="drag", params=elements)
        case "type":
            return Move(name="type", params={"text": input.type})
        case "key":
            held = "".join(f"{modifier}+" for modifier in input.modifiers)
            keys = " ".join(held + chord for chord in input.key.split())
            return Move(name="press", params={"keys": keys})
    # An action scrolls to its element by itself.
    return None


def _append_input(moves: list[Move], step: WebStep) -> None:
    """Many clicks and keys make one `fill`, and many letters one `type`."""
    move = _move_of(step)
    if move is None:
        return
    if step.input.click.continues and moves and moves[-1].name == "click":
        # A person's double click comes as a click, and then as one that continues it.
        moves.pop()
    elif step.hovered.role:
        moves.append(Move(name="hover", params={"ref": _spelt(step.hovered)}))
    elif move.name in _SETTING:
        while moves and _leads_up_to(moves[-1], move):
            moves.pop()
    elif move.name == "type" and moves and moves[-1].name == "type":
        earlier = moves.pop().params
        move = Move(name="type", params=earlier | {"text": earlier["text"] + move.params["text"]})
    moves.append(move)


def _leads_up_to(earlier: Move, setting: Move) -> bool:
    if earlier.name == "press":
        return earlier.params["keys"] in (*_SELECT_ALL, "Home", "End")
    is_same_field = earlier.params.get("ref") == setting.params.get("ref")
    # A double click may be what turns a text into a field.
    is_plain_click = earlier.name == "click" and earlier.params.keys() == {"ref"}
    return is_same_field and (is_plain_click or earlier.name == setting.name)


def _elements(step: WebStep) -> dict[str, Any]:
    targets = {"ref": step.target, "to": step.destination}
    return {key: _spelt(target) for key, target in targets.items() if target.role}


def _spelt(target: web_pb2.Target) -> dict[str, Any]:
    return Target.of(target).model_dump(exclude_defaults=True)
