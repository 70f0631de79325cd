"""Starts, scales and stops the processes of one home, through supervisor."""

import fcntl
import math
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from practonaut.base.errors import BadInput, PractonautError, Unavailable
from practonaut.runtime.browser import find_browser
from practonaut.runtime.home import Home

MOST_ENGINES = 16

_PACKAGE = Path(__file__).parents[1]
_TIMEOUT_SECONDS = 90
_STOP_SECONDS = 10
_POLL_SECONDS = 0.01
_START_RETRY_SECONDS = 0.25
_MOST_CRASHES = 3
_LONGEST_LOG_QUOTE = 300


def idle_seconds() -> float:
    """How long a group that started on demand outlasts its last call."""
    text = os.environ.get("PRACTONAUT_IDLE_SECONDS") or "600"
    with suppress(ValueError):
        if 0 < (seconds := float(text)) < math.inf:
            return seconds
    raise BadInput(f'PRACTONAUT_IDLE_SECONDS is "{text}". Set it to a number of seconds above 0.')


@dataclass(frozen=True)
class Group:
    """The processes that serve one home: host, checker, engines, gateway and Player.

    A group starts on demand and stops when it is idle, unless it is held, as by `practonaut up`.
    """

    home: Home

    def ensure(self, *extra: str, engines: int = 0) -> None:
        """Returns once the host, the checker, the `extra` processes and so many engines answer."""
        # A bad setting is named here, where the user sees it.
        idle_seconds()
        wanted = [*_engine_names(engines), "host", "checker", *extra]
        if self._is_this_build() and all(map(self._answers, wanted)):
            return
        with self._exclusively():
            if self._is_supervised() and self._is_this_build():
                self._start(wanted)
                return
            self._stop()
            self._launch()
            try:
                self._start(wanted)
            except Unavailable:
                # A supervisord left running would keep this environment after the user fixes it.
                self._stop()
                raise

    def expect(self, app: str) -> None:
        """Tells the engines that start from now on which app to get ready for."""
        (self.home.runtime / "app").write_text(app)

    def scale(self, engines: int) -> None:
        """Runs exactly so many engines. Sessions on one that goes move to another."""
        self.ensure(engines=engines)
        with self._exclusively():
            names = _engine_names(MOST_ENGINES)[engines:]
            surplus = {(name, pid) for name, pid in self.processes().items() if name in names}
            for name, _ in surplus:
                self._stop_process(name)
            self._wait("Engines did not stop", lambda: surplus.isdisjoint(self.processes().items()))

    def start_an_engine(self) -> None:
        """For the host, when a stored session needs one. It does not wait."""
        self._start_process("engine_0")

    def processes(self) -> dict[str, int]:
        """The id of each running process, by name."""
        listed = self._ask("getAllProcessInfo") or ()
        return {info["name"]: info["pid"] for info in listed if info["pid"]}

    def incarnation(self, process: str) -> str:
        """Changes when the process is started again."""
        return (self.home.runtime / f"{process}.lock").read_text()

    @property
    def is_held(self) -> bool:
        return (self.home.runtime / "held").exists()

    def hold(self, *extra: str, engines: int = 0) -> None:
        """As `ensure`, and keeps the group running while it is idle, until `stop`."""
        was_held = self.is_held
        mark = self.home.runtime / "held"
        mark.touch()
        try:
            self.ensure(*extra, engines=engines)
        except PractonautError:
            if not was_held:
                mark.unlink(missing_ok=True)
            raise

    def stop(self) -> None:
        with self._exclusively():
            self._stop()
            (self.home.runtime / "held").unlink(missing_ok=True)

    def stop_if_unheld(self) -> None:
        """It does not wait, because the caller is the host, which is among those that stop."""
        # Whoever holds the lock is about to need the group.
        with suppress(BlockingIOError), self._exclusively(fcntl.LOCK_NB):
            if not self.is_held:
                self._ask("shutdown")

    @property
    def _see_logs(self) -> str:
        return f"See the logs in {self.home.root / 'logs'}."

    def _launch(self) -> None:
        runtime = self.home.runtime
        (runtime / "build").write_text(_build())
        config = _PACKAGE / "supervisord.conf"
        settings = {
            "PRACTONAUT_HOME": str(self.home.root),
            "PRACTONAUT_RUNTIME": str(runtime),
            "PRACTONAUT_PYTHON": sys.executable,
        }
        with (runtime / "supervisord.lock").open("w") as lock:
            # As its standard input, the lock stays taken for as long as supervisord lives.
            fcntl.flock(lock, fcntl.LOCK_EX)
            supervisord = subprocess.Popen(
                [sys.executable, "-P", "-m", "supervisor.supervisord", "-c", config],
                cwd=self.home.folder("logs"),
                env=os.environ | settings,
                stdin=lock,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            print(supervisord.pid, file=lock)
        self._wait(
            "supervisord did not start",
            lambda: self._answers("supervisord") or supervisord.poll() is not None,
        )
        if supervisord.poll() is not None:
            raise Unavailable(f"supervisord could not start. Is {self.home.root} full?")
        # It outlives this process on purpose, so Python need not warn about it.
        supervisord.returncode = 0

    def _start(self, names: Iterable[str]) -> None:
        runtime = self.home.runtime
        missing = [name for name in names if not self._answers(name)]
        if browser := any(name.startswith("engine") for name in missing) and find_browser():
            (runtime / "browser").write_text(str(browser))
        for name in missing:
            (runtime / f"{name}.failure").unlink(missing_ok=True)
        stop_times: dict[str, set[int]] = {name: set() for name in missing}
        next_try = 0.0

        def all_answer() -> bool:
            nonlocal next_try
            missing[:] = [name for name in missing if not self._answers(name)]
            for name in missing:
                with suppress(FileNotFoundError):
                    raise Unavailable((runtime / f"{name}.failure").read_text())
            if time.monotonic() > next_try:
                for name in missing:
                    self._start_unless_running(name, stop_times[name])
                next_try = time.monotonic() + _START_RETRY_SECONDS
            return not missing

        self._wait("The processes did not start", all_answer)

    def _start_unless_running(self, process: str, stop_times: set[int]) -> None:
        """Starts a process unless it runs. `stop_times` gathers the times of its crashes.

        Only supervisor sees every crash, and it does not start a process that is still ending.
        """
        info = self._ask("getProcessInfo", _address(process))
        if not info:
            return
        stop_times.add(info["stop"])
        if len(stop_times) > _MOST_CRASHES:
            self._stop_process(process)
            log = Path(self.home.folder("logs"), info["stdout_logfile"])
            last = log.read_text(errors="replace").strip().rpartition("\n")[2][:_LONGEST_LOG_QUOTE]
            said = f" Its log ends with: {last.removesuffix('.')}." if last else ""
            raise Unavailable(f"The {process} keeps crashing.{said} {self._see_logs}")
        if not info["pid"]:
            self._start_process(process)

    def _start_process(self, process: str) -> None:
        """It does not wait."""
        self._ask("startProcess", _address(process), False)

    def _stop_process(self, process: str) -> None:
        """It does not wait."""
        self._ask("stopProcess", _address(process), False)

    def _stop(self) -> None:
        """Ends supervisord, and then whatever a killed or frozen one has left running."""
        if self._ask("shutdown"):
            deadline = time.monotonic() + _STOP_SECONDS
            while self._lock_holders() and time.monotonic() < deadline:
                # Any call wakes supervisor's loop, which otherwise sleeps for a second.
                self._ask("getState")
                time.sleep(_POLL_SECONDS)
        for pid in self._lock_holders():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self._wait("The processes did not stop", lambda: not self._lock_holders())
        for leftover in self.home.runtime.glob("*.sock"):
            leftover.unlink(missing_ok=True)

    def _lock_holders(self) -> list[int]:
        """The live processes. Each holds a lock on a file with its id, so none is stale."""
        pids: list[int] = []
        for path in self.home.runtime.glob("*.lock"):
            with path.open() as lock:
                try:
                    fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
                except BlockingIOError:
                    pids += map(int, lock.read().split())
        return pids

    def _is_supervised(self) -> bool:
        return bool((self._ask("getState") or {}).get("statename") == "RUNNING")

    def _is_this_build(self) -> bool:
        running = self.home.runtime / "build"
        return running.exists() and running.read_text() == _build()

    def _answers(self, process: str) -> bool:
        """A process listens on its socket only once it is ready."""
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(str(self.home.socket(process))) == 0

    def _ask(self, method: str, *arguments: object) -> Any:
        """Calls supervisor's XML-RPC API. None means that it is not there or had nothing to do."""
        if not self._answers("supervisord"):
            return None
        from http.client import HTTPException
        from xmlrpc.client import Error, ServerProxy

        from supervisor.xmlrpc import SupervisorTransport

        transport = SupervisorTransport(serverurl=f"unix://{self.home.socket('supervisord')}")
        with suppress(OSError, Error, HTTPException), ServerProxy("http://_", transport) as proxy:
            return getattr(proxy.supervisor, method)(*arguments)
        return None

    def _wait(self, failure: str, is_done: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _TIMEOUT_SECONDS
        while not is_done():
            if time.monotonic() > deadline:
                raise Unavailable(f"{failure}. {self._see_logs}")
            time.sleep(_POLL_SECONDS)

    @contextmanager
    def _exclusively(self, flags: int = 0) -> Iterator[None]:
        """Lets one caller at a time start or stop processes."""
        with (self.home.runtime / "turn").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | flags)
            yield


def _engine_names(count: int) -> list[str]:
    if not 0 <= count <= MOST_ENGINES:
        raise BadInput(f"A group runs at most {MOST_ENGINES} engines.")
    return [f"engine_{number}" for number in range(count)]


def _address(process: str) -> str:
    return f"{process.partition('_')[0]}:{process}"


def _build() -> str:
    """A digest of the sources that this install was built from."""
    return (_PACKAGE / "v1" / "BUILD").read_text()
