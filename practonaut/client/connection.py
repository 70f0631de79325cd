"""A connection to one process, which outlasts that process's restarts."""

import time
from collections.abc import Callable
from typing import Any, TypeVar, cast

import grpc

from practonaut.base.errors import (
    BadInput,
    Code,
    NoVerdict,
    PractonautError,
    Unavailable,
    error_for,
)
from practonaut.runtime import wire
from practonaut.runtime.home import Home

Reply = TypeVar("Reply")
Request = TypeVar("Request")

_TIMEOUT_SECONDS = 60
_RETRY_SECONDS = 0.02
# What a call gets when the process goes away under it.
INTERRUPTED = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED)


class NoSession(BadInput):
    """The session was deleted, or never existed."""


class Connection:
    """Retries each call until it is answered, and turns gRPC's errors into ours.

    `restart` is called whenever the process does not answer. It is safe to share between threads.
    """

    def __init__(
        self, home: Home, process: str, restart: Callable[[], None] = lambda: None
    ) -> None:
        self.channel = grpc.insecure_channel(f"unix:{home.socket(process)}", wire.OPTIONS)
        self._process = process
        self._restart = restart

    def call(
        self, method: "grpc.UnaryUnaryMultiCallable[Request, Reply]", request: Request, token: str
    ) -> Reply:
        """Sends the request until it is answered. Its id keeps it from being applied twice."""
        deadline = None
        while True:
            try:
                return method(request, metadata=bearer(token))
            except grpc.RpcError as error:
                if error.code() not in INTERRUPTED or _refusal_code(error):
                    raise failure_of(error) from None
            deadline = deadline or time.monotonic() + _TIMEOUT_SECONDS
            if time.monotonic() > deadline:
                raise Unavailable(f"The {self._process} does not answer. Run `practonaut doctor`.")
            self._restart()
            time.sleep(_RETRY_SECONDS)


def bearer(token: str) -> tuple[tuple[str, str]]:
    return (("authorization", f"Bearer {token}"),)


def failure_of(error: Any) -> PractonautError:
    """Our own error for a failed call, sync or async."""
    message = error.details() or str(error.code())
    if code := _refusal_code(error):
        return error_for(code, message)
    match error.code():
        case grpc.StatusCode.FAILED_PRECONDITION:
            return NoVerdict(message)
        case grpc.StatusCode.NOT_FOUND:
            return NoSession(message)
        case (
            grpc.StatusCode.INVALID_ARGUMENT
            | grpc.StatusCode.UNAUTHENTICATED
            | grpc.StatusCode.PERMISSION_DENIED
        ):
            return BadInput(message)
    return Unavailable(message)


def _refusal_code(error: Any) -> Code | None:
    return cast(Code | None, dict(list(error.trailing_metadata() or ())).get(wire.CODE_KEY))
