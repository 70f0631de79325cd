"""The parent of an app's processes. It relays their ports, and ends them when its input closes.

It reads one JSON request a line, and answers each when its work is done. It starts with every
session, so it uses threads: importing asyncio would take longer than all the rest.
"""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Lock, Thread

_POLL_SECONDS = 0.004
_CHUNK_BYTES = 2**16
_NOT_FOUND = 127
_LOOPBACK = ((socket.AF_INET, "127.0.0.1"), (socket.AF_INET6, "::1"))
# Kills the process groups on the last line that it has read, when its input closes.
_WATCHDOG = 'while read -r line; do groups=$line; done; [ -z "$groups" ] || kill -9 $groups'


class Launcher:
    def __init__(self, *, sandboxed: bool) -> None:
        self._lock = Lock()
        # The process group of each request's command, oldest first.
        self._groups: dict[int, int] = {}
        # A sandbox ends with this program, however it dies. Without one, a shell sees to that.
        self._watchdog = None
        if not sandboxed:
            self._watchdog = subprocess.Popen(
                ["/bin/sh", "-c", _WATCHDOG],
                stdin=subprocess.PIPE,
                stdout=sys.stderr,
                process_group=0,
            ).stdin

    def serve(self) -> None:
        work: dict[str, Callable[..., None]] = {
            "run": self._run,
            "relay": self._relay,
            "end": self._end,
        }
        for line in sys.stdin:
            request = json.loads(line)
            Thread(target=work[request.pop("do")], kwargs=request, daemon=True).start()

    def _answer(self, **reply: object) -> None:
        with self._lock:
            print(json.dumps(reply), flush=True)

    def _run(
        self, id: int, argv: list[str], env: dict[str, str], most_bytes: int, is_server: bool
    ) -> None:
        """Answers when the command ends. If `most_bytes` is 0, its output goes to the log."""
        try:
            with self._lock:
                process = subprocess.Popen(
                    argv,
                    env=env,
                    # Some development servers exit when their input closes.
                    stdin=subprocess.PIPE if is_server else subprocess.DEVNULL,
                    stdout=subprocess.PIPE if most_bytes else sys.stderr,
                    process_group=0,
                )
                self._groups[id] = process.pid
                self._tell_watchdog()
        except OSError as error:
            print(f"Cannot run {argv[0]}: {error.strerror}.", file=sys.stderr, flush=True)
            self._answer(id=id, code=_NOT_FOUND, output="")
            return
        output = process.stdout.read(most_bytes + 1) if process.stdout else b""
        if len(output) > most_bytes:
            _signal_group(process.pid, signal.SIGKILL)
        code = process.wait()
        with self._lock:
            # What it has left running is still to be ended.
            if not _signal_group(process.pid, 0):
                del self._groups[id]
                self._tell_watchdog()
        self._answer(id=id, code=code, output=output.decode("latin-1"))

    def _end(self, id: int, request: int, patience: float) -> None:
        """Asks another request's command to end, and kills it after `patience` seconds."""
        if group := self._groups.get(request):
            deadline = time.monotonic() + patience
            _signal_group(group, signal.SIGTERM)
            while _signal_group(group, 0) and time.monotonic() < deadline:
                time.sleep(_POLL_SECONDS)
            _signal_group(group, signal.SIGKILL)
        self._answer(id=id)

    def _relay(self, id: int, port: int, listener: int | None) -> None:
        """Answers when the port is open, and then passes the listener's connections on to it."""
        while (probe := _connect(port)) is None:
            time.sleep(_POLL_SECONDS)
        probe.close()
        self._answer(id=id)
        if listener is not None:
            server = socket.socket(fileno=listener)
            while True:
                try:
                    client, _ = server.accept()
                except OSError:
                    # There are too many connections for now.
                    time.sleep(_POLL_SECONDS)
                else:
                    Thread(target=_relay_connection, args=(client, port), daemon=True).start()

    def _tell_watchdog(self) -> None:
        if self._watchdog:
            line = " ".join(f"-{group}" for group in self._groups.values())
            self._watchdog.write(f"{line}\n".encode())
            self._watchdog.flush()


def _signal_group(group: int, number: int) -> bool:
    """Whether the group still has a process."""
    try:
        os.killpg(group, number)
    except OSError:
        return False
    return True


def _connect(port: int) -> socket.socket | None:
    for family, address in _LOOPBACK:
        with suppress(OSError):
            server = socket.socket(family)
            # A client that is given the very port that it calls would reach itself.
            if server.connect_ex((address, port)) == 0 and server.getsockname()[1] != port:
                server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                return server
            server.close()
    return None


def _relay_connection(client: socket.socket, port: int) -> None:
    with client:
        if server := _connect(port):
            with server:
                requests = Thread(target=_copy, args=(client, server), daemon=True)
                requests.start()
                _copy(server, client)
                requests.join()


def _copy(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(_CHUNK_BYTES):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)


if __name__ == "__main__":
    try:
        Launcher(sandboxed="--sandboxed" in sys.argv).serve()
    finally:
        # A plain exit would wait for the locks that other threads hold on the streams.
        os._exit(0)
