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

# A variable by which each process of a run can be found.
_MARK = "PRACTONAUT_RUN"
_MOST_OUTPUT = 2**24
_POLL_SECONDS = 0.05


class Exit(NamedTuple):
    # None if its time ran out, or it was stopped.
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
    mark = secrets.token_hex(8)
    deadline = time.monotonic() + (seconds or math.inf)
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
            while code is None and time.monotonic() < deadline and not stop.is_set():
                with suppress(psutil.TimeoutExpired):
                    code = process.wait(_POLL_SECONDS)
        finally:
            _kill_all(process, mark)
        return Exit(code, _tail(stdout), _tail(stderr), _written(stderr) >= _written(stdout))


def _kill_all(process: psutil.Popen, mark: str) -> None:
    """Ends it, its descendants, and orphaned ones, which still have its mark in a variable."""
    descendants: list[psutil.Process] = []
    with suppress(psutil.NoSuchProcess):
        descendants = [process, *process.children(recursive=True)]
    while alive := descendants + [one for one in psutil.process_iter() if _carries(one, mark)]:
        for one in alive:
            with suppress(psutil.Error):
                one.kill()
        descendants = []
    process.wait()


def _carries(process: psutil.Process, mark: str) -> bool:
    with suppress(psutil.Error):
        return process.environ().get(_MARK) == mark
    return False


def _written(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_mtime_ns


def _tail(file: IO[bytes]) -> bytes:
    cut = file.seek(max(0, file.seek(0, os.SEEK_END) - _MOST_OUTPUT))
    note = f"[the first {cut:,} bytes are left out]\n" if cut else ""
    return note.encode() + file.read()
