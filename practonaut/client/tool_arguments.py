"""What each tool takes. A value is read from any of the forms in which clients send it."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, WithJsonSchema

from practonaut.base.errors import Refusal
from practonaut.base.inputs import SCREEN_HEIGHT, SCREEN_WIDTH
from practonaut.base.jsonfiles import field_path
from practonaut.base.sent_values import native, quotable, unstringed
from practonaut.base.suggestions import closest

# An unknown argument that is this much like a known one is a misspelling of it.
_MISSPELT = 0.85
_LARGEST = 2**31


def _text(value: object) -> object:
    # Some clients turn the text "123" into a number.
    text = str(value) if type(native(value)) is int else value
    # Protobuf cannot carry a lone surrogate.
    return text.encode(errors="replace").decode() if isinstance(text, str) else text


def _number(value: object) -> object:
    number = unstringed(native(value))
    return int(number) if isinstance(number, float) and number.is_integer() else number


def _keys(value: object) -> object:
    return _text("+".join(map(str, value)) if isinstance(value, list) else value)


def _point(value: object) -> object:
    point = unstringed(value)
    if isinstance(point, list) and len(point) == 2:
        return {"x": point[0], "y": point[1]}
    return point


_FromJson = BeforeValidator(unstringed)
Text = Annotated[str, BeforeValidator(_text)]
Texts = Annotated[list[Text], _FromJson]
JsonObject = Annotated[dict[Any, Any], _FromJson]
Flag = Annotated[bool, _FromJson]
Number = Annotated[
    float,
    Field(ge=-_LARGEST, lt=_LARGEST),
    BeforeValidator(_number),
    WithJsonSchema({"type": "number"}),
]
Count = Annotated[
    int, Field(ge=0, lt=_LARGEST), BeforeValidator(_number), WithJsonSchema({"type": "integer"})
]


class Arguments(BaseModel):
    """The base class of every tool's arguments. By itself, it is for a tool that takes none."""

    model_config = ConfigDict(strict=True, frozen=True, defer_build=True)

    @classmethod
    def read(cls, tool: str, sent: object) -> tuple[Self, list[str]]:
        """The arguments, and the names of those that the tool does not have.

        Some clients add arguments of their own, so an unknown name is refused only if it looks
        like a misspelling.
        """
        sent = unstringed(sent or {})
        if not isinstance(sent, Mapping):
            raise Refusal("invalid_argument", f"The arguments of {tool} must be an object.")
        # Models fill what they mean to leave out with null.
        given = {str(name): value for name, value in sent.items() if value is not None}
        unknown = [quotable(name) for name in given if name not in cls.model_fields]
        for name in unknown:
            if meant := closest(name, cls.model_fields.keys() - given.keys(), _MISSPELT):
                message = f'{tool} has no argument "{name}". Did you mean "{meant}"?'
                raise Refusal("invalid_argument", message)
        try:
            return cls.model_validate(given), unknown
        except ValidationError as error:
            raise Refusal("invalid_argument", _error_message(tool, error)) from None


class ObserveTask(Arguments):
    page: Count = 1


class Call(Arguments):
    name: Text
    params: JsonObject


class Act(Call):
    expected_revision: Count | None = None


class ActBatch(Arguments):
    # `SessionClient.act_batch` reads each action, as it does for the Python API.
    actions: Annotated[list[Any], _FromJson]
    expected_revision: Count | None = None


class InputBatch(Arguments):
    # `input_tools.read_batch` reads each input.
    inputs: Annotated[list[Any], _FromJson]


class Finish(Arguments):
    note: Text = ""


class FinishWithAnswer(Finish):
    # A schema may name only one type, and every answer can be written as a text.
    answer: Annotated[Any, WithJsonSchema({"type": "string"})] = None


class Point(Arguments):
    x: Number
    y: Number


class Click(Point):
    button: Literal["left", "right", "middle"] = "left"
    count: Count = 1
    modifiers: Texts = []


class Drag(Arguments):
    path: Annotated[list[Annotated[Point, BeforeValidator(_point)]], _FromJson]
    modifiers: Texts = []


class Type(Arguments):
    text: Text


class Key(Arguments):
    keys: Annotated[str, BeforeValidator(_keys)]


class Scroll(Arguments):
    x: Number = SCREEN_WIDTH // 2
    y: Number = SCREEN_HEIGHT // 2
    dx: Number = 0
    dy: Number = 0
    modifiers: Texts = []


def _error_message(tool: str, error: ValidationError) -> str:
    first = error.errors()[0]
    path = field_path(first["loc"])
    if first["type"] == "missing":
        return f"{tool} needs {path.removeprefix('.')}."
    return f"{tool}{path} {first['msg'].removeprefix('Input ')}."
