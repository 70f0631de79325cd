"""Actions as callers write them, a name and JSON parameters, by the rules in `action.proto`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from practonaut.base.errors import Refusal
from practonaut.base.sent_values import native, quotable, unstringed
from practonaut.base.suggestions import did_you_mean
from practonaut.kinds.diagram.traits import lacks
from practonaut.v1 import action_pb2
from practonaut.v1.action_pb2 import Action, Param
from practonaut.v1.traits_pb2 import Traits

NAMES = tuple(field.name for field in Action.DESCRIPTOR.oneofs_by_name["kind"].fields)
# Far past every limit, so the host refuses it. A larger integer might not fit a float.
_HUGE = 1e18


@dataclass(frozen=True)
class Parameter:
    """One parameter of an action. Callers write its `name`; `field` is its name in the proto."""

    name: str
    field: str
    kind: Param.Kind.ValueType
    required: bool
    choices: tuple[str, ...]
    is_list: bool
    derived: bool

    @property
    def is_number(self) -> bool:
        return self.kind in (Param.COORDINATE, Param.SIZE)


def doc_of(name: str, traits: Traits) -> str:
    return traits.docs.get(name) or str(_message(name).GetOptions().Extensions[action_pb2.doc])


@cache
def parameters_of(name: str, *, derived: bool = False) -> dict[str, Parameter]:
    """What a caller may send, by JSON name; with `derived`, also what the host adds."""
    found = {}
    for field in _message(name).fields:
        rule = field.GetOptions().Extensions[action_pb2.param]
        if derived or not rule.derived:
            found[field.json_name] = Parameter(
                field.json_name,
                field.name,
                rule.kind,
                rule.required,
                tuple(rule.choices),
                field.is_repeated,
                rule.derived,
            )
    return found


def offered(name: str, traits: Traits) -> list[Parameter]:
    """The parameters that an app takes."""
    return [one for one in parameters_of(name).values() if not lacks(traits, name, one.name)]


def signature(name: str, traits: Traits | None = None) -> str:
    """Such as `connect(from, to, label?, heads?: end|both|none)`."""
    words = []
    for parameter in offered(name, traits or Traits()):
        word = parameter.name if parameter.required else f"{parameter.name}?"
        if parameter.choices:
            word += f": {'|'.join(parameter.choices)}"
        words.append(word)
    return f"{name}({', '.join(words)})"


def parse_action(name: object, params: object) -> Action:
    """Checks names and types. The host checks the values, since it trusts no caller."""
    if not isinstance(name, str) or name not in NAMES:
        hint = f"{did_you_mean(str(name), NAMES)} The actions are: {', '.join(NAMES)}."
        raise Refusal("invalid_argument", f'There is no action "{quotable(name)}".{hint}')
    params = unstringed(params)
    if not isinstance(params, Mapping):
        raise _misused(name, "params must be an object")
    known = parameters_of(name)
    values = {}
    for key, value in params.items():
        if _is_left_out(known.get(key), value):
            continue
        if key not in known:
            raise _misused(name, f'There is no parameter "{quotable(key)}"')
        values[known[key].field] = _typed(name, known[key], native(value))
    try:
        return Action(**{name: values})  # type: ignore[arg-type]
    except ValueError:
        raise _misused(name, "A text is not valid Unicode") from None


def name_and_params(action: Action) -> tuple[str, dict[str, Any]]:
    """The inverse of `parse_action`. Derived fields are included if they are set."""
    name = action.WhichOneof("kind") or ""
    fields = getattr(action, name).ListFields() if name else []
    return name, {f.json_name: list(value) if f.is_repeated else value for f, value in fields}


def _is_left_out(parameter: Parameter | None, value: object) -> bool:
    """Strict clients make a model fill in every parameter of every action, with null or nothing."""
    if parameter is None:
        return value is None or (isinstance(value, str | list | int | float) and not value)
    if parameter.required:
        return False
    is_choice = parameter.choices or parameter.kind in (Param.SHAPE, Param.STROKE, Param.FILL)
    return value is None or bool(is_choice and isinstance(value, str) and not value)


def _typed(action: str, parameter: Parameter, value: object) -> object:
    if parameter.is_list:
        value = unstringed(value)
        if isinstance(value, list | tuple) and all(isinstance(one, str) for one in value):
            return value
        raise _misused(action, f"{parameter.name} must be a list of ids")
    if parameter.is_number:
        value = unstringed(value)
        if isinstance(value, int | float) and not isinstance(value, bool):
            return value if isinstance(value, float) else max(-_HUGE, min(value, _HUGE))
        raise _misused(action, f"{parameter.name} must be a number")
    # Some clients turn the text "123" into a number.
    if isinstance(value, str) or type(value) is int:
        return str(value)
    raise _misused(action, f"{parameter.name} must be a text")


def _misused(name: str, fault: str) -> Refusal:
    return Refusal("invalid_argument", f"{fault}. Use {signature(name)}.")


def _message(name: str) -> Any:
    return Action.DESCRIPTOR.fields_by_name[name].message_type
