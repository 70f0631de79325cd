"""The client for one session, which an agent or a person works in."""

import os
import reprlib
from collections.abc import Iterable, Mapping, Sequence, Set
from numbers import Real
from typing import Any, cast

import orjson
from google.protobuf.message import Message

from practonaut.base.errors import BadInput, Code, Refusal
from practonaut.base.sent_values import FORM, native
from practonaut.client.arguments import message
from practonaut.client.connection import Connection
from practonaut.kinds import kind_of
from practonaut.kinds.contract.tools import KindTools
from practonaut.v1 import host_pb2 as pb
from practonaut.v1.host_pb2_grpc import HostStub
from practonaut.v1.input_pb2 import Input
from practonaut.v1.verdict_pb2 import Verdict


def new_request_id() -> str:
    return os.urandom(8).hex()


def sent_call(tool: str, arguments: object) -> pb.Call:
    """A malformed call as it was sent, for the log. Arguments that are no JSON become a text."""
    try:
        data = orjson.dumps(arguments, default=repr)
    except orjson.JSONEncodeError:
        data = orjson.dumps(reprlib.repr(arguments))
    return pb.Call(tool=tool.encode(errors="replace").decode(), arguments=data.decode())


class StoppedBatch(Refusal):
    """A batch on a web app was refused part way. Its first `done` actions stay done."""

    def __init__(self, change: pb.Change) -> None:
        reason = f"The batch stopped at action {change.done + 1}. {change.refusal}"
        super().__init__(cast(Code, change.refusal_code), reason)
        # What `pickle` calls the constructor with.
        self.args = (change,)
        self.done = change.done
        self.change = change


class SessionClient:
    """Makes the calls of one session on the host.

    With an agent's token it acts as that agent. With the owner's token it acts as a person, and
    needs the session's `id`. Each method raises `Refusal` when the host says no, and `Outage`
    when the real app does not answer. Nothing has then changed, unless it is a `StoppedBatch`.
    """

    def __init__(
        self, connection: Connection, host: HostStub, token: str, id: str = "", app: str = ""
    ) -> None:
        self.id = id
        self.token = token
        self._connection = connection
        self._host = host
        self._app = app

    def greet(self, name: str = "", *, saw_tools: bool = True) -> pb.Briefing:
        """Says what the client calls itself, and that it has been shown the tools."""
        request = pb.Greeting(name=name.encode(errors="replace").decode(), saw_tools=saw_tools)
        briefing = self._connection.call(self._host.Greet, request, self.token)
        self._app = briefing.app
        return briefing

    def observe(
        self,
        *,
        ids: Sequence[str] = (),
        label: str = "",
        near: str = "",
        page: int = 0,
        points: bool = False,
    ) -> pb.Observation:
        """The task and the app's state. The arguments are those of the `observe` tool."""
        if isinstance(ids, str):
            # Protobuf would take each of its letters for an id.
            raise BadInput(f"ids is a list, such as [{ids!r}].")
        request = message(
            pb.ObserveRequest,
            session=self.id,
            ids=ids,
            label=label,
            near=near,
            page=page,
            points=points,
        )
        return self._connection.call(self._host.Observe, request, self.token)

    def act(
        self,
        name: str,
        params: Mapping[str, Any] | None = None,
        *,
        expected_revision: int | None = None,
    ) -> pb.Change:
        action = {"name": name, "params": {} if params is None else params}
        return self.act_batch([action], expected_revision=expected_revision)

    def act_batch(
        self,
        actions: Iterable[tuple[str, Mapping[str, Any]] | Mapping[str, Any]],
        *,
        expected_revision: int | None = None,
    ) -> pb.Change:
        """Each action is a name and its params, as a pair or by those keys.

        A diagram takes all of them or none. A web app stops at the first that it refuses.
        """
        entries = list(actions)
        kind = self._kind()
        try:
            parsed = [_read_entry(entry, kind) for entry in entries]
        except Refusal as refusal:
            if len(entries) == 1:
                return self.act_malformed(refusal.message, sent_call("act", entries[0]))
            return self.act_malformed(refusal.message, sent_call("act_batch", {"actions": entries}))
        request = message(
            pb.ActRequest,
            session=self.id,
            request_id=new_request_id(),
            expected_revision=expected_revision,
        )
        request.MergeFrom(kind.request_for(parsed))
        change = self._connection.call(self._host.Act, request, self.token)
        if change.refusal_code:
            raise StoppedBatch(change)
        return change

    def act_malformed(self, reason: str, sent: pb.Call | None = None) -> pb.Change:
        """Has the host count an attempt that could not be read, and refuse it."""
        request = pb.ActRequest(
            session=self.id, request_id=new_request_id(), malformed=reason, sent=sent
        )
        return self._connection.call(self._host.Act, request, self.token)

    def reject(self, reason: str, sent: pb.Call) -> None:
        """Has the host log any other call that could not be read, and refuse it at no cost."""
        request = pb.RejectRequest(session=self.id, malformed=reason, sent=sent)
        self._connection.call(self._host.Reject, request, self.token)

    def undo(self) -> pb.Change:
        """Takes back the caller's own last change; a batch is one change."""
        return self._connection.call(self._host.Undo, self._request(), self.token)

    def reset(self) -> pb.Change:
        return self._connection.call(self._host.Reset, self._request(), self.token)

    def look(self) -> pb.File:
        return self._connection.call(self._host.Look, self._request(), self.token)

    def send(
        self, input: Input | None = None, *, malformed: str = "", sent: pb.Call | None = None
    ) -> pb.Screen:
        """Mouse or keyboard input, on the pixels interface. With none, only a screenshot."""
        request = pb.InputRequest(
            session=self.id,
            request_id=new_request_id(),
            input=input,
            malformed=malformed,
            sent=sent,
        )
        return self._connection.call(self._host.Send, request, self.token)

    def submit(self, document: bytes | str) -> pb.Change:
        """Hands in the edited document, on the file interface."""
        if isinstance(document, str):
            document = document.encode(errors="replace")
        request = message(
            pb.SubmitRequest, session=self.id, request_id=new_request_id(), document=document
        )
        return self._connection.call(self._host.Submit, request, self.token)

    def check(self, *, language: str = "", untraced: bool = False) -> Verdict:
        """Only a person's checks take the options."""
        request = pb.CheckRequest(
            session=self.id, request_id=new_request_id(), language=language, untraced=untraced
        )
        return self._connection.call(self._host.Check, request, self.token)

    def explain(self) -> Verdict:
        """The last check, with its errors."""
        return self._connection.call(self._host.Explain, self._request(), self.token)

    def finish(self, note: str = "", *, answer: object = None) -> Verdict:
        """Ends the attempt, and gives the final verdict.

        `answer` is for a task that asks a question: a number, a text, or a list or set of them.
        """
        request = message(pb.FinishRequest, session=self.id, note=note, answer=_as_json(answer))
        return self._connection.call(self._host.Finish, request, self.token)

    def _kind(self) -> KindTools:
        # A person's client is made from an id alone, so it asks which app the session has.
        if not self._app:
            self._app = self._connection.call(self._host.Get, self._request(), self.token).app
        return kind_of(self._app).tools

    def _request(self) -> pb.SessionRequest:
        return pb.SessionRequest(session=self.id, request_id=new_request_id())


def _as_json(answer: object) -> str:
    if answer is None:
        return ""
    try:
        return orjson.dumps(answer, default=_json_form).decode()
    except orjson.JSONEncodeError:
        reason = f"An answer is a number, a text or a list, not {reprlib.repr(answer)}."
        raise Refusal("invalid_argument", reason) from None


def _json_form(value: object) -> object:
    """Of the parts of an answer that JSON lacks: sets, and numbers such as numpy's."""
    if isinstance(value, Set):
        return sorted(value, key=str)
    if isinstance(value, Real):
        return native(value)
    raise TypeError


def _read_entry(entry: object, kind: KindTools) -> Message:
    """One action of a batch: as the tools take it, or as a pair."""
    match entry:
        case {"name": name, "params": params, **others} if not others:
            return kind.read_action(name, params)
        case {"name": name, **others} if not others:
            return kind.read_action(name, {})
        case (name, params):
            return kind.read_action(name, params)
    raise Refusal("invalid_argument", f"Each action of a batch is {FORM}, or those two as a pair.")
