"""Takes samples in turn, so that both sides of a ratio meet the same machine."""

import inspect
import json
import os
import statistics
import subprocess
import sys
import time
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from mcp import Client, StdioServerParameters

from practonaut.runtime.browser import find_browser
from practonaut.runtime.home import Home

HERE = Path(__file__).parent
PRACTONAUT = str(Path(sys.executable).with_name("practonaut"))


@dataclass
class Row:
    """`target` is the most that ours over the yardstick may be or, for a rate, the least."""

    work: str
    ours: list[float]
    yardstick: str
    theirs: list[float]
    target: float | None
    unit: str = "ms"

    @property
    def ratio(self):
        return statistics.median(self.ours) / statistics.median(self.theirs)

    @property
    def share_of_target(self):
        """Up to 1 is met."""
        return self.target / self.ratio if self.unit == "/s" else self.ratio / self.target

    def cells(self):
        p95 = sorted(self.ours)[int(0.95 * len(self.ours))] if len(self.ours) > 4 else None
        verdict = self.target and ("met" if self.share_of_target <= 1 else "missed")
        return (
            self.work,
            f"{_rounded(statistics.median(self.ours))} {self.unit}",
            _rounded(p95) if p95 else "",
            f"{self.yardstick}, {_rounded(statistics.median(self.theirs))}",
            f"{self.ratio:.3g}",
            f"{'≥' if self.unit == '/s' else '≤'} {self.target:.3g}" if self.target else "",
            verdict or "",
        )


async def interleaved(rounds, *works, warm_up=1, between=None, block=1):
    """The milliseconds of each work, done `block` times in each round. A work may be async."""
    samples = [[] for _ in works]
    for number in range(-warm_up, rounds):
        for work, taken in zip(works, samples, strict=True):
            if between:
                between()
            for _ in range(block):
                started = time.perf_counter()
                if inspect.isawaitable(result := work()):
                    await result
                if number >= 0:
                    taken.append((time.perf_counter() - started) * 1000)
    return samples


def command(*arguments, program=PRACTONAUT, env=None):
    done = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, env=env)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def released_command(home, *arguments):
    """Of version 0.1.0, which `run` installs."""
    program = Path(sys.prefix) / "released/bin/practonaut"
    return command(*arguments, program=program, env=os.environ | {"PRACTONAUT_HOME": str(home)})


def our_mcp(task):
    return mcp_client(PRACTONAUT, "mcp", "--task", task)


@asynccontextmanager
async def mcp_client(program, *arguments):
    environment = {"PRACTONAUT_HOME": str(Home.default().root)}
    server = StdioServerParameters(command=program, args=[*map(str, arguments)], env=environment)
    async with Client(server) as client:
        yield client


def supervisor():
    return psutil.Process(json.loads(command("status", "--json"))["processes"][0]["pid"]).ppid()


def mebibytes(*pids):
    """The proportional set size of these processes and all below them."""
    roots = [psutil.Process(pid) for pid in pids]
    total = 0
    for process in {one for root in roots for one in (root, *root.children(recursive=True))}:
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 2**20


class Peer:
    """BrowserGym, which runs in a process and an environment of its own."""

    def __init__(self, process):
        self.pid = process.pid
        self._process = process

    def reset(self):
        self._do("reset")

    def step(self):
        self._do("step")

    def _do(self, what):
        print(what, file=self._process.stdin, flush=True)
        assert self._process.stdout.readline(), "BrowserGym failed."


@contextmanager
def browsergym():
    arguments = [Path(sys.prefix) / "peer/bin/python", HERE / "yardsticks/peer.py", find_browser()]
    with subprocess.Popen(
        arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        peer = Peer(process)
        peer.reset()
        yield peer


def _rounded(number):
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"
