"""Starts the launcher, which runs an app's commands, and talks to it."""

import asyncio
import json
import os
import socket
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, Self

from practonaut.base import limits
from practonaut.base.errors import Unavailable

PROGRAMS = Path(__file__).resolve().parent / "programs"
_LOG_BYTES = 2**16
_LOG_LINES = 30
_LOG_LINE_CHARACTERS = 400
_CLOSING_SECONDS = 5
# JSON spends up to six characters on a byte of output.
_REPLY_BYTES = 7 * limits.DOCUMENT_BYTES

# Empty if the launcher ended before it answered.
Reply = dict[str, Any]


class AppFailure(Unavailable):
    """An app's install, seed or server failed. The message ends with its log."""


@dataclass(frozen=True)
class Request:
    """Work that the launcher was asked to do."""

    id: int
    reply: asyncio.Future[Reply]


def program(name: str) -> list[str]:
    """The command for one of our programs. Leaving out `site` makes it start sooner."""
    return [str(Path(sys.executable).resolve()), "-I", "-S", str(PROGRAMS / f"{name}.py")]


def how_it_ended(reply: Reply) -> str:
    if not reply:
        return "lost the launcher that runs it"
    code = reply["code"]
    return f"was killed by signal {-code}" if code < 0 else f"exited with code {code}"


class _Log:
    """The end of what is written to a pipe."""

    def __init__(self, pipe: int) -> None:
        self._pipe = pipe
        self._text = bytearray()
        # Set when the last process that could write to it has gone.
        self.ended = asyncio.Event()
        os.set_blocking(pipe, False)
        asyncio.get_running_loop().add_reader(pipe, self._read)

    def _read(self) -> None:
        with suppress(BlockingIOError):
            if data := os.read(self._pipe, _LOG_BYTES):
                self._text += data
                del self._text[:-_LOG_BYTES]
            else:
                self.close()

    def tail(self) -> str:
        if not self.ended.is_set():
            self._read()
        lines = self._text.decode(errors="replace").splitlines()[-_LOG_LINES:]
        return "\n".join(line[:_LOG_LINE_CHARACTERS] for line in lines)

    def close(self) -> None:
        if not self.ended.is_set():
            self.ended.set()
            asyncio.get_running_loop().remove_reader(self._pipe)
            os.close(self._pipe)


class Launcher:
    """One launcher process. In a sandbox, it ends with the thread of the loop that started it."""

    def __init__(
        self,
        process: subprocess.Popen[bytes],
        replies: asyncio.StreamReader,
        requests: asyncio.StreamWriter,
        log: _Log,
    ) -> None:
        self._process = process
        self._requests = requests
        self.log = log
        self._ids = count()
        self._waiting: dict[int, asyncio.Future[Reply]] = {}
        self._reading = asyncio.create_task(self._read(replies))

    @classmethod
    async def start(
        cls, folder: Path, sandbox: Sequence[str] = (), listeners: Sequence[socket.socket] = ()
    ) -> Self:
        """`sandbox` goes before the launcher's command. Commands will run in `folder`."""
        if not folder.is_dir():
            raise AppFailure(f"The app's folder {folder} is gone. Add the app from its new place.")
        ours, theirs = socket.socketpair()
        with theirs:
            replies, requests = await asyncio.open_unix_connection(sock=ours, limit=_REPLY_BYTES)
            log, their_log = os.pipe()
            process = subprocess.Popen(
                [*sandbox, *program("launcher"), *(["--sandboxed"] if sandbox else [])],
                cwd=folder,
                env={},
                stdin=theirs.fileno(),
                stdout=theirs.fileno(),
                stderr=their_log,
                pass_fds=[listener.fileno() for listener in listeners],
                start_new_session=True,
            )
            os.close(their_log)
        return cls(process, replies, requests, _Log(log))

    @property
    def alive(self) -> bool:
        return not self._reading.done()

    def serve(self, argv: Sequence[str], env: Mapping[str, str]) -> Request:
        """Starts a command that is meant to stay. The reply comes when it ends."""
        return self._ask("run", argv=argv, env=env, most_bytes=0, is_server=True)

    def relay(self, port: int, listener: int | None) -> Request:
        """The reply comes when the port is open. The listener's connections then go to it."""
        return self._ask("relay", port=port, listener=listener)

    async def run(
        self, argv: Sequence[str], env: Mapping[str, str], *, most_bytes: int = 0
    ) -> Reply:
        """Runs a command to its end. If `most_bytes` is 0, its output goes to the log."""
        request = self._ask("run", argv=argv, env=env, most_bytes=most_bytes, is_server=False)
        try:
            return await request.reply
        except asyncio.CancelledError:
            self.end(request, patience=0)
            raise

    def end(self, request: Request, *, patience: float) -> Request:
        """Asks a command to end, and kills it after `patience` seconds."""
        return self._ask("end", request=request.id, patience=patience)

    def failure(self, cause: str) -> AppFailure:
        tail = self.log.tail()
        return AppFailure(
            f"{cause}\nIts log ends:\n{tail}" if tail else f"{cause} Its log is empty."
        )

    async def close(self) -> None:
        """Kills all that it runs, and returns when that has gone."""
        self._requests.close()
        # The sandbox or the watchdog takes everything else with it.
        self._process.kill()
        with suppress(TimeoutError):
            await asyncio.wait_for(self.log.ended.wait(), _CLOSING_SECONDS)
        self.log.close()
        self._process.wait()
        await self._reading

    def _ask(self, do: str, **fields: object) -> Request:
        request = Request(next(self._ids), asyncio.get_running_loop().create_future())
        if self.alive and not self._requests.is_closing():
            self._waiting[request.id] = request.reply
            self._requests.write(
                json.dumps({"do": do, "id": request.id, **fields}).encode() + b"\n"
            )
        else:
            request.reply.set_result({})
        return request

    async def _read(self, replies: asyncio.StreamReader) -> None:
        with suppress(ConnectionError, ValueError):
            async for line in replies:
                reply = json.loads(line)
                if not (waiting := self._waiting.pop(reply["id"])).done():
                    waiting.set_result(reply)
        for waiting in self._waiting.values():
            if not waiting.done():
                waiting.set_result({})
