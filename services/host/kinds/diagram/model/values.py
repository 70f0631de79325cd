"""Checks each parameter of an action by its kind, and turns it into what the board holds."""

import math
import re
from typing import Any

from practonaut.base import limits
from practonaut.base.errors import Refusal
from practonaut.base.suggestions import did_you_mean
from practonaut.kinds.diagram.actions import Parameter, parameters_of, signature
from practonaut.kinds.diagram.board.items import Item, pixels
from practonaut.kinds.diagram.traits import event_kinds, lacks
from practonaut.services.host.kinds.diagram.model.names import Names
from practonaut.v1.action_pb2 import Action, Param
from practonaut.v1.board_pb2 import Arrow, Frame, Step
from practonaut.v1.traits_pb2 import Traits

_ITEM_KINDS: dict[int, tuple[type[Item], ...]] = {
    Param.STEP: (Step,),
    Param.ARROW: (Arrow,),
    Param.FRAME: (Frame,),
    Param.STEP_OR_ARROW: (Step, Arrow),
}
_TAB = " " * 8
_HEX = re.compile(r"#([0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8})")
# No editor lets one type these, and XML cannot hold them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def checked(action: Action, names: Names, traits: Traits) -> Action:
    """A copy that holds document ids and board values, and no derived field."""
    name = action.WhichOneof("kind")
    if name is None or name not in traits.actions:
        offered = ", ".join(traits.actions)
        raise Refusal("invalid_argument", f"This app has no action {name}. It has: {offered}.")
    given = {field.name: value for field, value in getattr(action, name).ListFields()}
    values: dict[str, Any] = {}
    for parameter in parameters_of(name).values():
        value = given.get(parameter.field)
        if value is None:
            if parameter.required:
                message = f"{parameter.name} is missing. Use {signature(name, traits)}."
                raise Refusal("invalid_argument", message)
        elif lacks(traits, name, parameter.name):
            message = f"This app has no {parameter.name} to set. Use {signature(name, traits)}."
            raise Refusal("invalid_argument", message)
        elif parameter.is_list:
            if len(value) > limits.DOCUMENT_ELEMENTS:
                raise _past_limit(f"A list holds at most {limits.DOCUMENT_ELEMENTS:,} ids")
            values[parameter.field] = [_value(parameter, one, names, traits) for one in value]
        else:
            values[parameter.field] = _value(parameter, value, names, traits)
    return Action(**{name: values})  # type: ignore[arg-type]


def on_grid(number: float, traits: Traits) -> float:
    return pixels(round(number) if traits.whole_pixels else number)


def unlocked(item: Item, names: Names) -> Item:
    if item.locked:
        raise Refusal("precondition_failed", f"{names.of(item)} is locked. Leave it as it is.")
    return item


def _value(parameter: Parameter, value: Any, names: Names, traits: Traits) -> str | float:
    if parameter.is_number:
        return on_grid(_number(parameter, value), traits)
    if len(value) > limits.LABEL_CHARACTERS:
        raise _past_limit(f"{parameter.name} has more than {limits.LABEL_CHARACTERS:,} characters")
    match parameter.kind:
        case kind if kind in _ITEM_KINDS and not value and not parameter.required:
            return ""
        case kind if kind in _ITEM_KINDS:
            item = names.find(value, *_ITEM_KINDS[kind])
            # Putting a step into a frame does not edit the frame.
            return item.id if parameter.name == "frame" else unlocked(item, names).id
        case Param.GROUP:
            return names.group(value)
        case Param.TEXT:
            return _text(parameter, value)
        case Param.STROKE | Param.FILL:
            return _colour(parameter, value, traits)
        case Param.SHAPE:
            return _choice(parameter, value, [shape.name for shape in traits.shapes])
        case Param.EVENT:
            return _choice(parameter, value, event_kinds(traits))
    return _choice(parameter, value, list(parameter.choices))


def _number(parameter: Parameter, value: float) -> float:
    if not math.isfinite(value):
        raise Refusal("invalid_argument", f"{parameter.name} must be a finite number.")
    if abs(value) > limits.COORDINATE:
        raise _past_limit(f"{parameter.name} is beyond ±{limits.COORDINATE:,}")
    if parameter.kind == Param.SIZE and value < 1:
        raise Refusal("invalid_argument", f"{parameter.name} must be at least 1.")
    return value


def _text(parameter: Parameter, value: str) -> str:
    """As an editor takes it from the keyboard."""
    if _UNPRINTABLE.search(value):
        raise Refusal("invalid_argument", f"{parameter.name} holds a control character.")
    return re.sub(r"\r\n?", "\n", value).replace("\t", _TAB) if value.strip() else ""


def _colour(parameter: Parameter, value: str, traits: Traits) -> str:
    colour = value.strip().lower()
    meanings: dict[str, str] = {}
    for entry in traits.palette:
        meanings[entry.name] = getattr(entry, parameter.field)
        if not meanings[entry.name] and colour in entry.shades[:1]:
            return ""
    if _HEX.fullmatch(colour):
        return colour
    return meanings[_choice(parameter, colour, list(meanings), " or hex such as #ffc9c9")]


def _choice(parameter: Parameter, value: str, choices: list[str], more: str = "") -> str:
    if value not in choices:
        message = f"{parameter.name} must be one of {', '.join(choices)}{more}."
        raise Refusal("invalid_argument", message + did_you_mean(value, choices))
    return value


def _past_limit(fault: str) -> Refusal:
    return Refusal("limit_exceeded", f"{fault}, which is the limit.")
