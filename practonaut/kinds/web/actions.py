"""The actions on a page, and the parameters that each takes."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

import orjson
from pydantic import (
    Base64Bytes,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from practonaut.base.errors import Refusal
from practonaut.base.sent_values import native, quotable, unstringed
from practonaut.base.suggestions import did_you_mean
from practonaut.v1 import web_pb2
from practonaut.v1.web_pb2 import WebAction

TEXT_CHARACTERS = 100_000
# Of all of an action's parameters as JSON, which bounds an upload.
PARAMS_BYTES = 3 * 2**20
LONGEST_WAIT_SECONDS = 10


def _text(value: object) -> object:
    # Some clients turn the text "123" into a number.
    return str(value) if type(native(value)) is int else value


Text = Annotated[str, Field(max_length=TEXT_CHARACTERS), BeforeValidator(_text)]
Name = Annotated[str, Field(min_length=1, max_length=2_000), BeforeValidator(_text)]


class Params(BaseModel):
    """The base class of every action's parameters."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Target(Params):
    """An element by what a person sees of it, so that it is found again after a restyle."""

    role: str
    name: str = ""
    # Text of the row, item or group around it.
    within: str = ""
    # Which of the elements that still fit, from 1. With 0, only one may fit.
    nth: Annotated[int, Field(ge=0, lt=2**31)] = 0

    @classmethod
    def of(cls, message: web_pb2.Target) -> Self:
        return cls(role=message.role, name=message.name, within=message.within, nth=message.nth)


# An id from the page such as "e12", a name that only one fitting element has, or a target.
Ref = Name | Target


class Click(Params):
    """Count 2 is a double click."""

    ref: Ref
    button: Literal["left", "right", "middle"] = "left"
    count: Annotated[int, Field(ge=1, le=3)] = 1
    modifiers: Annotated[list[str], BeforeValidator(unstringed)] = []


class Fill(Params):
    """Replaces the text of a field or an editor."""

    ref: Ref
    text: Text


class Select(Params):
    """Chooses an option by its text. Give a list where several are allowed."""

    ref: Ref
    option: Text | list[Text]


class Check(Params):
    """Sets a checkbox, a radio button or a switch."""

    ref: Ref
    on: bool = True


class Press(Params):
    """Such as "Enter" or "Control+a Delete"."""

    keys: Name
    ref: Ref | None = None


class Type(Params):
    """Types key by key, after the text that is there."""

    text: Text
    ref: Ref | None = None


class Goto(Params):
    """Opens a path of the app, such as "/search?q=x"."""

    path: Name


class Back(Params):
    """Goes to the page before."""


class Hover(Params):
    """Moves the mouse onto an element."""

    ref: Ref


class Drag(Params):
    """Drags one element onto another."""

    ref: Ref
    to: Ref


class Scroll(Params):
    """Scrolls to an element, or to the end, for lists that load as you go."""

    ref: Ref | None = None


class Upload(Params):
    """Gives a file with this name and content to a file field, or to the open file dialog."""

    ref: Ref | None = None
    name: Annotated[str, Field(min_length=1, max_length=200)]
    text: Annotated[str, BeforeValidator(_text)] = ""
    base64: Base64Bytes = b""

    @model_validator(mode="after")
    def _is_one_named_file(self) -> Self:
        if self.name in (".", "..") or any(character in self.name for character in "/\\\0"):
            raise ValueError("name is a file's name, not a path: give its content as text")
        if self.text and self.base64:
            raise ValueError("give text or base64, not both")
        return self

    @property
    def content(self) -> bytes:
        return self.base64 or self.text.encode()


class Dialog(Params):
    """Answers the browser's confirm or prompt dialog."""

    accept: bool = True
    text: Text | None = None


class Tab(Params):
    """Switches to a tab, counted from 1, or closes it."""

    number: Annotated[int, Field(ge=1)]
    close: bool = False


class Wait(Params):
    """Waits until the page changes, for at most this long."""

    seconds: Annotated[float, Field(ge=0, le=LONGEST_WAIT_SECONDS)] = 2


ACTIONS: dict[str, type[Params]] = {
    "click": Click,
    "fill": Fill,
    "select": Select,
    "check": Check,
    "press": Press,
    "type": Type,
    "goto": Goto,
    "back": Back,
    "hover": Hover,
    "drag": Drag,
    "scroll": Scroll,
    "upload": Upload,
    "dialog": Dialog,
    "tab": Tab,
    "wait": Wait,
}
_PARAMETER_NAMES = {name for model in ACTIONS.values() for name in model.model_fields}


def signature(name: str) -> str:
    """Such as `check(ref, on?)`."""
    fields = ACTIONS[name].model_fields
    words = (word if field.is_required() else f"{word}?" for word, field in fields.items())
    return f"{name}({', '.join(words)})"


def read_action(name: object, params: object) -> WebAction:
    """The action that a caller sent, checked. Raises `Refusal` if it makes no sense."""
    checked = _checked(name, params)
    try:
        text = checked.model_dump_json(exclude_defaults=True)
    except ValueError:
        raise _misused(str(name), "A text is not valid Unicode") from None
    if len(text.encode()) > PARAMS_BYTES:
        message = f"An action's parameters are at most {PARAMS_BYTES >> 20} MiB."
        raise Refusal("limit_exceeded", message)
    return WebAction(name=str(name), params=text)


def params_of(action: WebAction) -> Params:
    """An action's parameters as its model. They are checked again, since anyone may send one."""
    return _checked(action.name, action.params)


def name_and_params(action: WebAction) -> tuple[str, dict[str, Any]]:
    """The inverse of `read_action`."""
    return action.name, orjson.loads(action.params or "{}")


def _checked(name: object, params: object) -> Params:
    if not isinstance(name, str) or name not in ACTIONS:
        hint = f"{did_you_mean(str(name), ACTIONS)} The actions are: {', '.join(ACTIONS)}."
        raise Refusal("invalid_argument", f'There is no action "{quotable(name)}".{hint}')
    params = unstringed(params or {})
    if not isinstance(params, Mapping):
        raise _misused(name, "params must be an object")
    model = ACTIONS[name]
    given = {key: value for key, value in params.items() if not _is_left_out(model, key, value)}
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise _misused(name, _fault_in(error)) from None


def _is_left_out(model: type[Params], key: str, value: object) -> bool:
    """Strict clients make a model fill in every parameter of every action, with null or nothing."""
    if key in model.model_fields:
        return value is None or (value == "" and key in ("ref", "button"))
    return value is None or (key in _PARAMETER_NAMES and not value)


def _fault_in(error: ValidationError) -> str:
    errors = error.errors()
    unknown = [one for one in errors if one["type"] == "extra_forbidden"]
    first = (unknown or errors)[0]
    if not first["loc"]:
        return first["msg"].removeprefix("Value error, ")
    if unknown:
        return f'There is no parameter "{quotable(first["loc"][-1])}"'
    parameter = first["loc"][0]
    if first["type"] == "missing":
        return f"{parameter} is missing"
    return f"{parameter}: {first['msg']}"


def _misused(name: str, fault: str) -> Refusal:
    return Refusal("invalid_argument", f"{fault}. Use {signature(name)}.")
