"""Turns an agent's tool calls into calls on its session. The gateway and every adapter use it."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from practonaut.base import limits
from practonaut.base.errors import Outage, PractonautError, Refusal
from practonaut.base.messages import plain
from practonaut.base.sent_values import quotable
from practonaut.base.suggestions import did_you_mean
from practonaut.client import replies, tool_arguments
from practonaut.client.connection import NoSession
from practonaut.client.input_tools import INPUT_ARGUMENTS, input_of, read_batch
from practonaut.client.replies import Json
from practonaut.client.session_client import SessionClient, StoppedBatch, sent_call
from practonaut.client.toolset import tools_for
from practonaut.kinds import kind_of
from practonaut.v1.host_pb2 import Change, File, Interface
from practonaut.v1.input_pb2 import Input

_INPUT_TOOLS = (*INPUT_ARGUMENTS, "input_batch")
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
    """The tools of one session: `offered` describes them, and `call` runs one."""

    def __init__(self, client: SessionClient, app: str, interface: Interface.ValueType) -> None:
        self.client = client
        self.offered = tools_for(app, interface)
        self.app = app
        self._kind = kind_of(app).tools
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
            **dict.fromkeys(INPUT_ARGUMENTS, self._send),
            "input_batch": self._input_batch,
        }

    def call(self, name: str, arguments: object = None) -> Reply:
        """Never raises: a failure is a reply that says how to go on."""
        try:
            return self._call(name, arguments)
        except PractonautError as error:
            return failure(error)

    def whole_task(self) -> Json:
        """The `task` of `observe`, put together again if it is long enough for several pages."""
        page = self.client.observe(page=1)
        task: Json = replies.observation_json(page, self._kind)["task"]
        for number in range(2, page.pages + 1):
            if self._kind.shows_state(page):
                break
            page = self.client.observe(page=number)
            rest = replies.observation_json(page, self._kind)["task"]
            task["prompt"] += rest["prompt"]
            task["conditions"] += rest["conditions"]
        return task

    def _call(self, name: str, sent: object) -> Reply:
        if name not in self.offered:
            hint = f"{did_you_mean(name, self.offered)} The tools are: {', '.join(self.offered)}."
            self._refuse(name, sent, f'There is no tool "{quotable(name)}".{hint}')
        if isinstance(sent, Unreadable):
            self._refuse(name, sent, sent.reason)
        try:
            arguments, ignored = self.offered[name].arguments.read(name, sent)
        except Refusal as refusal:
            self._refuse(name, sent, refusal.message)
        return _naming_ignored(self._handlers[name](arguments), ignored)

    def _refuse(self, name: str, arguments: object, reason: str) -> NoReturn:
        """The host logs the call, and charges the budget if it was meant to change something."""
        sent = sent_call(name, arguments)
        if name in self.offered and name in _INPUT_TOOLS:
            self.client.send(malformed=reason, sent=sent)
        elif name in self.offered and name in _ACTION_TOOLS:
            self.client.act_malformed(reason, sent)
        else:
            self.client.reject(reason, sent)
        raise Refusal("invalid_argument", reason)

    def _observe(self, arguments: tool_arguments.Arguments) -> Reply:
        asked: Json = dict(arguments)
        # To the host, page 0 means all pages at once, which is too much for one reply.
        asked["page"] = asked["page"] or 1
        return Reply(replies.observation_json(self.client.observe(**asked), self._kind))

    def _list_actions(self, _: tool_arguments.Arguments) -> Reply:
        return Reply({"actions": self._kind.actions_json(self.app)})

    def _act(self, arguments: tool_arguments.Act) -> Reply:
        expected = arguments.expected_revision
        change = self.client.act(arguments.name, arguments.params, expected_revision=expected)
        return self._changed(change)

    def _act_batch(self, arguments: tool_arguments.ActBatch) -> Reply:
        expected = arguments.expected_revision
        try:
            change = self.client.act_batch(arguments.actions, expected_revision=expected)
        except StoppedBatch as stop:
            progress = {"done": stop.done, **self._changed(stop.change).data}
            return Reply(failure(stop).data | progress)
        return self._changed(change)

    def _undo(self, _: tool_arguments.Arguments) -> Reply:
        return self._changed(self.client.undo())

    def _reset(self, _: tool_arguments.Arguments) -> Reply:
        return self._changed(self.client.reset())

    def _changed(self, change: Change) -> Reply:
        return Reply(replies.change_json(change, self._kind))

    def _look(self, _: tool_arguments.Arguments) -> Reply:
        picture = self.client.look()
        drawn_by = "a schematic (model-only)" if picture.schematic else "the app"
        return Reply({"drawn_by": drawn_by}, picture)

    def _check_result(self, _: tool_arguments.Arguments) -> Reply:
        return Reply(replies.check_json(self.client.check()))

    def _explain_result(self, _: tool_arguments.Arguments) -> Reply:
        return Reply(replies.errors_json(self.client.explain()))

    def _finish(self, arguments: tool_arguments.Finish) -> Reply:
        verdict = self.client.finish(**dict(arguments))
        return Reply(replies.final_json(verdict))

    def _send(self, arguments: tool_arguments.Arguments) -> Reply:
        return self._send_input(input_of(arguments))

    def _send_input(self, input: Input) -> Reply:
        screen = self.client.send(input)
        data = {"revision": screen.revision, "budget": plain(screen.budget)}
        return Reply(data, screen.screenshot)

    def _input_batch(self, arguments: tool_arguments.InputBatch) -> Reply:
        """Each input is a call of its own to the host, which counts and logs it as any other."""
        try:
            inputs, ignored = read_batch(arguments.inputs)
        except Refusal as refusal:
            self._refuse("input_batch", dict(arguments), refusal.message)
        deadline = time.monotonic() + limits.BATCH_SECONDS
        reply = Reply({})
        for done, input in enumerate(inputs):
            if done and time.monotonic() > deadline:
                message = f"A batch runs for at most {limits.BATCH_SECONDS} s. Send the rest again."
                return _stopped(Refusal("limit_exceeded", message), done, reply)
            try:
                reply = self._send_input(input)
            except PractonautError as error:
                return _stopped(error, done, reply)
        return _naming_ignored(reply, ignored)


def failure(error: PractonautError) -> Reply:
    """The reply for an error. Whatever is not a refusal is reported as an outage."""
    if isinstance(error, NoSession):
        error = Refusal("session_ended", "The session was deleted. Ask for a new one.")
    code = error.code if isinstance(error, Refusal) else Outage.code
    return Reply({"error": {"code": code, "message": str(error)}})


def _stopped(error: PractonautError, done: int, last: Reply) -> Reply:
    """The reply to a batch of inputs that got only so far. `last` is that to its last input."""
    failed = failure(error)
    reason = failed.data["error"]
    reason["message"] = f"The batch stopped at input {done + 1}. {reason['message']}"
    # After an outage the screen may no longer be as that input left it.
    return Reply(failed.data | {"done": done}, None if failed.is_outage else last.picture)


def _naming_ignored(reply: Reply, ignored: list[str]) -> Reply:
    if not ignored:
        return reply
    names = [*reply.data.get("ignored", ()), *ignored]
    return replace(reply, data=reply.data | {"ignored": names[:_MOST_IGNORED_NAMED]})
