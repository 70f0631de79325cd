"""The file in which the gateway notes a run's tool calls and their replies, for the bench.

The host cannot keep these, since it sees only what the gateway made of a call.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from typing import Any, NamedTuple, Self

from practonaut.runtime.home import Home

MOST_BYTES = 2**27


class Exchanges(NamedTuple):
    calls: list[dict[str, Any]]
    # The log is full, so later calls may be missing.
    is_cut: bool


class ExchangeLog:
    """The log of the session with this agent's token. It exists only while a bench keeps it."""

    def __init__(self, home: Home, token: str) -> None:
        self._path = home.runtime / f"exchanges-{sha256(token.encode()).hexdigest()[:32]}.jsonl"

    @contextmanager
    def kept(self) -> Iterator[Self]:
        self._path.touch()
        try:
            yield self
        finally:
            self._path.unlink(missing_ok=True)

    def append(self, exchange: dict[str, Any]) -> None:
        """Does nothing unless the log is being kept, and has room."""
        with (
            suppress(FileNotFoundError),
            os.fdopen(os.open(self._path, os.O_WRONLY | os.O_APPEND), "a") as file,
        ):
            if file.tell() < MOST_BYTES:
                file.write(json.dumps(exchange) + "\n")

    def read(self) -> Exchanges:
        lines = self._path.read_bytes()
        # A gateway that was killed may have left half a line.
        exchanges = []
        for line in lines.splitlines():
            with suppress(ValueError, RecursionError):
                exchanges.append(json.loads(line))
        return Exchanges(exchanges, is_cut=len(lines) >= MOST_BYTES)
