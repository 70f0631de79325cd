"""Well-formed actions and inputs, chosen at random."""

from random import Random
from typing import Any

from practonaut.kinds.diagram.actions import Parameter, offered
from practonaut.kinds.diagram.traits import event_kinds
from practonaut.v1.action_pb2 import Param
from practonaut.v1.traits_pb2 import Traits

_WORDS = ("Start", "Check", "Send", "Wait", "Done", "Prüfen", "完成")
_LISTS = {
    Param.STEP: ("steps",),
    Param.GROUP: ("steps",),
    Param.ARROW: ("arrows",),
    Param.FRAME: ("frames",),
    Param.STEP_OR_ARROW: ("steps", "arrows"),
}


def random_move(board: dict[str, Any], traits: Traits, chance: Random) -> dict[str, Any]:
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
    name = chance.choice(possible)
    params = {
        one.name: chance.choices(values, k=3) if one.is_list else chance.choice(values)
        for one in offered(name, traits)
        if (values := options(one)) and (one.required or chance.random() < 0.4)
    }
    return {"name": name, "params": params}


def random_input(chance: Random) -> tuple[str, dict[str, Any]]:
    def spot() -> dict[str, int]:
        return {"x": chance.randrange(1280), "y": chance.randrange(720)}

    inputs: list[tuple[str, dict[str, Any]]] = [
        ("click", spot()),
        ("drag", {"path": [spot(), spot()]}),
        ("key", {"keys": chance.choice(("r", "a", "t", "Enter", "Delete", "Escape"))}),
        ("type", {"text": chance.choice(_WORDS)}),
    ]
    return chance.choice(inputs)
