"""Turns an agent's tool calls into calls on its session. The gateway and every adapter use it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from practonaut.base.errors import Outage, PractonautError, Refusal
from practonaut.base.messages import plain
from practonaut.base.suggestions import did_you_mean
from practonaut.client import replies
from practonaut.client import tool_arguments as takes
from practonaut.client.connection import NoSession
from practonaut.client.replies import Json
from practonaut.client.session_client import SessionClient, sent_call
from practonaut.client.tool_schemas import parameter_schema
from practonaut.client.toolset import tools_for
from practonaut.kinds.diagram.actions import Parameter, doc_of, offered
from practonaut.kinds.diagram.traits import traits_of
from practonaut.v1.host_pb2 import File, Interface
from practonaut.v1.input_pb2 import Click, Drag, Input, Point, Scroll

_INPUT_TOOLS = ("click", "drag", "type", "key", "scroll")
_ACTION_TOOLS = ("act", "act_batch")
_MOST_IGNORED_NAMED = 5


@dataclass(frozen=True)
class Reply:
    """What a tool gives back: JSON, and for some tools a picture."""

    data: Json
    picture: File | None = None

    @property
    def is_error(self) -> bool:
        return "error" in self.data

    @property
    def is_outage(self) -> bool:
        """Whether the call failed through a fault of ours, and not the agent's."""
        return self.is_error and self.data["error"]["code"] == Outage.code


@dataclass(frozen=True)
class Unreadable:
    """Stands for arguments that an adapter could not read, and says why."""

    reason: str


class Tools:
    """The tools of one session."""

    def __init__(self, client: SessionClient, app: str, interface: Interface.ValueType) -> None:
        self.client = client
        self.offered = tools_for(app, interface)
        self._app = app
        self._handlers: dict[str, Callable[[Any], Reply]] = {
            "observe": self._observe,
            "list_actions": self._list_actions,
            "act": self._act,
            "act_batch": self._act_batch,
            "undo": self._undo,
            "reset": self._reset,
            "look": self._look,
            "check_result": self._check_result,
            "explain_result": self._explain_result,
            "finish": self._finish,
            "screenshot": self._send,
            **dict.fromkeys(_INPUT_TOOLS, self._send),
        }

    def call(self, name: str, arguments: object = None) -> Reply:
        """Never raises: a failure is a reply that says how to go on."""
        try:
            return self._call(name, arguments)
        except PractonautError as error:
            return failure(error)

    def _call(self, name: str, sent: object) -> Reply:
        if name not in self.offered:
            hint = f"{did_you_mean(name, self.offered)} The tools are: {', '.join(self.offered)}."
            shown = name[:80].encode(errors="replace").decode()
            self._refuse(name, sent, f'There is no tool "{shown}".{hint}')
        if isinstance(sent, Unreadable):
            self._refuse(name, sent, sent.reason)
        try:
            arguments, ignored = self.offered[name].arguments.read(name, sent)
        except Refusal as refusal:
            self._refuse(name, sent, refusal.message)
        reply = self._handlers[name](arguments)
        if ignored:
            return replace(reply, data=reply.data | {"ignored": ignored[:_MOST_IGNORED_NAMED]})
        return reply

    def _refuse(self, name: str, arguments: object, reason: str) -> NoReturn:
        """The host logs the call, and counts it if it was a try at changing the board."""
        sent = sent_call(name, arguments)
        if name in self.offered and name in _INPUT_TOOLS:
            self.client.send(malformed=reason, sent=sent)
        elif name in self.offered and name in _ACTION_TOOLS:
            self.client.act_malformed(reason, sent)
        else:
            self.client.reject(reason, sent)
        raise Refusal("invalid_argument", reason)

    def _observe(self, arguments: takes.Observe | takes.ObserveTask) -> Reply:
        asked: Json = dict(arguments) | {"page": arguments.page or 1}
        return Reply(replies.observation_json(self.client.observe(**asked)))

    def _list_actions(self, _: takes.Arguments) -> Reply:
        return Reply({"actions": actions_json(self._app)})

    def _act(self, arguments: takes.Act) -> Reply:
        expected = arguments.expected_revision
        change = self.client.act(arguments.name, arguments.params, expected_revision=expected)
        return Reply(replies.change_json(change))

    def _act_batch(self, arguments: takes.ActBatch) -> Reply:
        expected = arguments.expected_revision
        change = self.client.act_batch(arguments.actions, expected_revision=expected)
        return Reply(replies.change_json(change))

    def _undo(self, _: takes.Arguments) -> Reply:
        return Reply(replies.change_json(self.client.undo()))

    def _reset(self, _: takes.Arguments) -> Reply:
        return Reply(replies.change_json(self.client.reset()))

    def _look(self, _: takes.Arguments) -> Reply:
        picture = self.client.look()
        drawn_by = "a schematic (model-only)" if picture.schematic else "the app"
        return Reply({"drawn_by": drawn_by}, picture)

    def _check_result(self, _: takes.Arguments) -> Reply:
        return Reply(replies.check_json(self.client.check()))

    def _explain_result(self, _: takes.Arguments) -> Reply:
        return Reply(replies.errors_json(self.client.explain()))

    def _finish(self, arguments: takes.Finish) -> Reply:
        verdict = self.client.finish(arguments.note)
        return Reply(replies.check_json(verdict) | replies.errors_json(verdict))

    def _send(self, arguments: takes.Arguments) -> Reply:
        screen = self.client.send(_input_of(arguments))
        data = {"revision": screen.revision, "budget": plain(screen.budget)}
        return Reply(data, screen.screenshot)


def failure(error: PractonautError) -> Reply:
    if isinstance(error, NoSession):
        error = Refusal("session_ended", "The session was deleted. Ask for a new one.")
    code = error.code if isinstance(error, Refusal) else Outage.code
    return Reply({"error": {"code": code, "message": str(error)}})


def actions_json(app: str) -> list[Json]:
    traits = traits_of(app)
    return [
        {
            "name": name,
            "doc": doc_of(name, traits),
            "params": [_parameter_json(parameter) for parameter in offered(name, traits)],
        }
        for name in traits.actions
    ]


def _parameter_json(parameter: Parameter) -> Json:
    kind = parameter_schema(parameter)["type"]
    described = {"name": parameter.name, "type": kind, "required": parameter.required}
    if parameter.choices:
        described["choices"] = list(parameter.choices)
    return described


def _input_of(arguments: takes.Arguments) -> Input:
    match arguments:
        case takes.Click(x=x, y=y, button=button, count=count, modifiers=held):
            return Input(click=Click(x=x, y=y, button=button, count=count), modifiers=held)
        case takes.Drag(path=path, modifiers=held):
            return Input(drag=Drag(path=[Point(x=at.x, y=at.y) for at in path]), modifiers=held)
        case takes.Type(text=text):
            return Input(type=text)
        case takes.Key(keys=keys):
            return Input(key=keys)
        case takes.Scroll(x=x, y=y, dx=dx, dy=dy, modifiers=held):
            return Input(scroll=Scroll(x=x, y=y, dx=dx, dy=dy), modifiers=held)
    # An input of no kind takes a screenshot.
    return Input()
