"""Turns an agent's tool calls into calls on its session. The gateway and every adapter use it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from practonaut.actions import doc_of, native, offered, unstringed
from practonaut.client import replies
from practonaut.client.line import NoSession
from practonaut.client.replies import Json
from practonaut.client.seat import Seat, sent_call
from practonaut.client.toolset import Schema, tools_for
from practonaut.errors import PractonautError, Refusal
from practonaut.messages import plain
from practonaut.suggestions import did_you_mean
from practonaut.traits import traits_of
from practonaut.v1.host_pb2 import File, Interface
from practonaut.v1.input_pb2 import Input

_INPUTS = ("click", "drag", "type", "key", "scroll")
_TYPES: dict[str, Any] = {
    "object": dict,
    "array": list,
    "string": str,
    "number": int | float,
    "integer": int,
    "boolean": bool,
}


@dataclass(frozen=True)
class Reply:
    data: Json
    picture: File | None = None

    @property
    def is_error(self) -> bool:
        return "error" in self.data


@dataclass(frozen=True)
class Unreadable:
    """Stands for arguments that an adapter could not read, and says why."""

    reason: str


class Tools:
    def __init__(self, seat: Seat, app: str, interface: Interface.ValueType) -> None:
        self.seat = seat
        self.offered = tools_for(app, interface)
        self._app = app

    def call(self, name: str, arguments: object = None) -> Reply:
        """Never raises: a failure is a reply that says how to go on."""
        try:
            return self._call(name, arguments)
        except PractonautError as error:
            return failure(error)

    def _call(self, name: str, arguments: object) -> Reply:
        if name not in self.offered:
            hint = f"{did_you_mean(name, self.offered)} The tools are: {', '.join(self.offered)}."
            sent = sent_call(name, arguments)
            self.seat.reject(f'There is no tool "{sent.tool[:80]}".{hint}', sent)
        try:
            if isinstance(arguments, Unreadable):
                raise Refusal("invalid_argument", arguments.reason)
            values = _typed(arguments or {}, self.offered[name].schema, name)
        except Refusal as refusal:
            sent = sent_call(name, arguments)
            # The host counts a try at changing the board, even one that cannot be read.
            if name in _INPUTS:
                self.seat.send(malformed=refusal.message, sent=sent)
            elif name in ("act", "act_batch"):
                self.seat.act_malformed(refusal.message, sent)
            else:
                self.seat.reject(refusal.message, sent)
            raise
        if name in (*_INPUTS, "screenshot"):
            screen = self.seat.send(_input(name, values))
            return Reply(
                {"revision": screen.revision, "budget": plain(screen.budget)}, screen.screenshot
            )
        reply = getattr(self, f"_{name}")(**values)
        return reply if isinstance(reply, Reply) else Reply(reply)

    def _observe(self, page: int = 1, **narrowing: Any) -> Json:
        return replies.observation_json(self.seat.observe(page=page or 1, **narrowing))

    def _list_actions(self) -> Json:
        return {"actions": actions_json(self._app)}

    def _act(self, name: str, params: Json, **expected: int) -> Json:
        return replies.change_json(self.seat.act(name, params, **expected))

    def _act_batch(self, actions: list[Json], **expected: int) -> Json:
        return replies.change_json(self.seat.act_batch(actions, **expected))

    def _undo(self) -> Json:
        return replies.change_json(self.seat.undo())

    def _reset(self) -> Json:
        return replies.change_json(self.seat.reset())

    def _look(self) -> Reply:
        picture = self.seat.look()
        return Reply(
            {"drawn_by": "a schematic (model-only)" if picture.schematic else "the app"}, picture
        )

    def _check_result(self) -> Json:
        return replies.check_json(self.seat.check())

    def _explain_result(self) -> Json:
        return replies.errors_json(self.seat.explain())

    def _finish(self, note: str = "") -> Json:
        verdict = self.seat.finish(note)
        return replies.check_json(verdict) | replies.errors_json(verdict)


def failure(error: PractonautError) -> Reply:
    if isinstance(error, NoSession):
        error = Refusal("session_ended", "The session was deleted. Ask for a new one.")
    return Reply(
        {"error": {"code": getattr(error, "code", "engine_unavailable"), "message": str(error)}}
    )


def actions_json(app: str) -> list[Json]:
    def parameter(one: Any) -> Json:
        kind = "array" if one.is_list else "number" if one.is_number else "string"
        described = {"name": one.name, "type": kind, "required": one.required}
        return described | ({"choices": [*one.choices]} if one.choices else {})

    traits = traits_of(app)
    return [
        {
            "name": name,
            "doc": doc_of(name, traits),
            "params": [*map(parameter, offered(name, traits))],
        }
        for name in traits.actions
    ]


def _input(name: str, values: Json) -> Input:
    held = values.pop("modifiers", ())
    if name == "screenshot":
        return Input()
    centre = {"x": 640, "y": 360} if name == "scroll" else {}
    body: dict[str, Any] = {name: values.get("text", values.get("keys", centre | values))}
    return Input(modifiers=held, **body)


def _typed(value: object, schema: Schema, where: str) -> Any:
    """The value as its schema has it, from any of the forms that clients send it in."""
    kind, value = schema["type"], native(value)
    value = _as_text(value, where) if kind == "string" else unstringed(value)
    if kind == "integer" and isinstance(value, float) and value.is_integer():
        value = int(value)
    if (
        kind == "object"
        and isinstance(value, list)
        and len(value) == 2
        and "x" in schema.get("required", ())
    ):
        value = dict(zip("xy", value, strict=True))
    if not isinstance(value, _TYPES[kind]) or (isinstance(value, bool) and kind != "boolean"):
        raise Refusal("invalid_argument", f"{where} must be of the type {kind}.")
    if (
        isinstance(value, int | float)
        and not (-(2**31) if kind == "number" else 0) <= value < 2**31
    ):
        raise Refusal("invalid_argument", f"{where} is out of range.")
    if kind == "array":
        return [_typed(one, schema["items"], f"{where}[{at}]") for at, one in enumerate(value)]
    return _fields(value, schema, where) if "properties" in schema else value


def _as_text(value: object, where: str) -> object:
    if where == "key.keys" and isinstance(value, list):
        return "+".join(map(str, value))
    text = str(value) if type(value) is int else value
    # A lone surrogate cannot travel.
    return text.encode(errors="replace").decode() if isinstance(text, str) else text


def _fields(given: Mapping[str, object], schema: Schema, where: str) -> Json:
    known = schema["properties"]
    for key in given.keys() - known.keys():
        takes = f"It takes {', '.join(known)}." if known else "It takes none."
        raise Refusal("invalid_argument", f'{where} has no argument "{str(key)[:80]}". {takes}')
    values = {k: _typed(v, known[k], f"{where}.{k}") for k, v in given.items() if v is not None}
    for key in schema.get("required", ()):
        if key not in values:
            raise Refusal("invalid_argument", f"{where} needs {key}.")
    return values
