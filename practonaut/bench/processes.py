"""Runs an agent's program, and leaves none of its processes behind."""

import math
import os
import secrets
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

import psutil

from practonaut.base.errors import Unavailable
from practonaut.bench.agents import Interrupted

_MARK = "PRACTONAUT_RUN"
_MOST_OUTPUT = 2**24


class Exit(NamedTuple):
    # None if its time ran out.
    code: int | None
    stdout: bytes
    stderr: bytes
    wrote_errors_last: bool


def run_to_the_end(
    command: Sequence[str],
    folder: Path,
    environment: Mapping[str, str],
    text: str,
    seconds: float | None,
    stop: threading.Event,
    descriptors: Sequence[int] = (),
) -> Exit:
    """`text` is its standard input, and it inherits the `descriptors`."""
    mark, deadline = secrets.token_hex(8), time.monotonic() + (seconds or math.inf)
    with TemporaryFile() as stdin, TemporaryFile() as stdout, TemporaryFile() as stderr:
        stdin.write(text.encode())
        stdin.seek(0)
        try:
            process = psutil.Popen(
                command,
                cwd=folder,
                env={**environment, _MARK: mark},
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
                pass_fds=descriptors,
            )
        except (OSError, ValueError, subprocess.SubprocessError) as error:
            raise Unavailable(f"The agent could not be started: {error}") from error
        code = None
        try:
            while code is None and time.monotonic() < deadline:
                if stop.is_set():
                    raise Interrupted
                with suppress(psutil.TimeoutExpired):
                    code = process.wait(0.05)
        finally:
            _kill_all(process, mark)
        return Exit(code, _tail(stdout), _tail(stderr), _written(stderr) >= _written(stdout))


def _kill_all(process: psutil.Popen, mark: str) -> None:
    """Its descendants, and those that left the family but still carry its mark."""
    family: list[psutil.Process] = []
    with suppress(psutil.NoSuchProcess):
        family = [process, *process.children(recursive=True)]
    while doomed := family + [one for one in psutil.process_iter() if _carries(one, mark)]:
        for one in doomed:
            with suppress(psutil.Error):
                one.kill()
        family = []
    process.wait()


def _carries(process: psutil.Process, mark: str) -> bool:
    with suppress(psutil.Error):
        return process.environ().get(_MARK) == mark
    return False


def _written(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_mtime_ns


def _tail(file: IO[bytes]) -> bytes:
    cut = file.seek(max(0, file.seek(0, 2) - _MOST_OUTPUT))
    note = f"[the first {cut:,} bytes are left out]\n" if cut else ""
    return note.encode() + file.read()
