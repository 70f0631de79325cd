"""One session, as whoever holds a token for it sees it."""

import os
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import orjson

from practonaut.base.errors import Refusal
from practonaut.client.arguments import message
from practonaut.client.connection import Connection
from practonaut.kinds.diagram.actions import parse_entry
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


class SessionClient:
    """An agent's token acts as that agent. The owner's acts as a person, and needs the `id`.

    Each method raises `Refusal` when the host says no, and then nothing has changed.
    """

    def __init__(self, connection: Connection, host: HostStub, token: str, id: str = "") -> None:
        self.id = id
        self.token = token
        self._connection = connection
        self._host = host

    def greet(self, name: str = "", *, saw_tools: bool = True) -> pb.Briefing:
        """Says what the client calls itself, and that it has been shown the tools."""
        request = pb.Greeting(name=name.encode(errors="replace").decode(), saw_tools=saw_tools)
        return self._connection.call(self._host.Greet, request, self.token)

    def observe(
        self,
        *,
        ids: Sequence[str] = (),
        label: str = "",
        near: str = "",
        page: int = 0,
        points: bool = False,
    ) -> pb.Observation:
        """The task and the board: all of it, or what the arguments narrow it to."""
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
        self, name: str, params: Mapping[str, Any], *, expected_revision: int | None = None
    ) -> pb.Change:
        return self.act_batch(
            [{"name": name, "params": params}], expected_revision=expected_revision
        )

    def act_batch(
        self,
        actions: Iterable[tuple[str, Mapping[str, Any]] | Mapping[str, Any]],
        *,
        expected_revision: int | None = None,
    ) -> pb.Change:
        """All of the actions or none. Each is a name and its params, as a pair or by those keys."""
        entries = list(actions)
        try:
            parsed = [*map(parse_entry, entries)]
        except Refusal as refusal:
            if len(entries) == 1:
                return self.act_malformed(refusal.message, sent_call("act", entries[0]))
            return self.act_malformed(refusal.message, sent_call("act_batch", {"actions": entries}))
        request = message(
            pb.ActRequest,
            session=self.id,
            request_id=new_request_id(),
            actions=parsed,
            expected_revision=expected_revision,
        )
        return self._connection.call(self._host.Act, request, self.token)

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

    def finish(self, note: str = "") -> Verdict:
        """Ends the attempt, and gives the final verdict."""
        request = message(pb.FinishRequest, session=self.id, note=note)
        return self._connection.call(self._host.Finish, request, self.token)

    def _request(self) -> pb.SessionRequest:
        return pb.SessionRequest(session=self.id, request_id=new_request_id())
