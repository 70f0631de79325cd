"""Well-formed actions and inputs, chosen at random."""

from random import Random
from typing import Any

from practonaut.kinds.diagram.actions import Parameter, offered
from practonaut.kinds.diagram.traits import event_kinds
from practonaut.v1.action_pb2 import Param
from practonaut.v1.traits_pb2 import Traits

_WORDS = ("Start", "Check", "Send", "Wait", "Done", "Prüfen", "完成")
_SHARE_OF_OPTIONAL_PARAMETERS = 0.4
_LIST_LENGTH = 3
_SCREEN_WIDTH = 1280
_SCREEN_HEIGHT = 720
# The lists of a board in which each kind of parameter finds its ids.
_LISTS = {
    Param.STEP: ("steps",),
    Param.GROUP: ("steps",),
    Param.ARROW: ("arrows",),
    Param.FRAME: ("frames",),
    Param.STEP_OR_ARROW: ("steps", "arrows"),
}


def random_move(board: dict[str, Any], traits: Traits, rng: Random) -> dict[str, Any]:
    """`name` and `params` for a board as `observe` gives it. The host may still refuse it."""

    def options(parameter: Parameter) -> list[Any]:
        if parameter.kind in _LISTS:
            return [item["id"] for kind in _LISTS[parameter.kind] for item in board.get(kind, ())]
        colours = [colour.name for colour in traits.palette]
        by_kind: dict[int, Any] = {
            Param.TEXT: _WORDS,
            Param.COORDINATE: range(-100, 900, 20),
            Param.SIZE: range(60, 400, 20),
            Param.SHAPE: [shape.name for shape in traits.shapes],
            Param.EVENT: event_kinds(traits),
            Param.STROKE: colours,
            Param.FILL: colours,
        }
        return list(by_kind.get(parameter.kind, parameter.choices))

    possible = [
        name
        for name in traits.actions
        if all(options(one) for one in offered(name, traits) if one.required)
    ]
    name = rng.choice(possible)
    params = {
        one.name: rng.choices(values, k=_LIST_LENGTH) if one.is_list else rng.choice(values)
        for one in offered(name, traits)
        if (values := options(one))
        and (one.required or rng.random() < _SHARE_OF_OPTIONAL_PARAMETERS)
    }
    return {"name": name, "params": params}


def random_input(rng: Random) -> tuple[str, dict[str, Any]]:
    def spot() -> dict[str, int]:
        return {"x": rng.randrange(_SCREEN_WIDTH), "y": rng.randrange(_SCREEN_HEIGHT)}

    inputs: list[tuple[str, dict[str, Any]]] = [
        ("click", spot()),
        ("drag", {"path": [spot(), spot()]}),
        ("key", {"keys": rng.choice(("r", "a", "t", "Enter", "Delete", "Escape"))}),
        ("type", {"text": rng.choice(_WORDS)}),
    ]
    return rng.choice(inputs)
