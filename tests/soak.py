"""Acts in sessions while processes are killed: `python -m tests.soak [SESSIONS ACTIONS KILLS WEB]`.

WEB is the number of sessions on a web app, which work beside those on a diagram.
"""

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import cycle
from random import Random
from tempfile import TemporaryDirectory
from threading import Event

import psutil

from practonaut.client.owner import Owner
from practonaut.worlds.instances import instance_of
from tests.kinds.web.notes_app import COMMENT_ON_GROCERIES, notes_app, quick_notes_app, world_on
from tests.processes import family, is_running, kill
from tests.web_soak import keep_commenting

VICTIMS = (
    "host",
    "engine_0",
    "browser",
    "checker",
    "renderer",
    "engine_1",
    "mcp",
    "player",
    "supervisord",
)
WEB_VICTIMS = ("web browser", "apps")


@dataclass
class Outcome:
    acknowledged: int = 0
    comments: int = 0
    kills: int = 0
    # Of all processes, before each kill.
    mebibytes: list[int] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def soak(sessions, actions, kills, web_sessions=0):
    outcome, world = Outcome(), instance_of("excalidraw/connect").world
    over = Event()
    with (
        Owner() as owner,
        ThreadPoolExecutor(sessions + web_sessions) as threads,
        ExitStack() as ending,
    ):
        # Or a failure here would wait for the web sessions' threads for good.
        ending.callback(over.set)
        owner.group.ensure("mcp", "player", engines=2)
        clients = [owner.as_agent(owner.open(world)) for _ in range(sessions)]
        done = [0] * sessions
        workers = [
            threads.submit(_act, client, actions // sessions, done, n)
            for n, client in enumerate(clients)
        ]
        web_workers = [
            threads.submit(keep_commenting, owner, _web_world(n), n, over.is_set)
            for n in range(web_sessions)
        ]
        chance = Random(0)
        victims = cycle(VICTIMS + WEB_VICTIMS if web_sessions else VICTIMS)
        for number, victim in zip(range(1, kills + 1), victims, strict=False):
            while sum(done) < number * actions / (kills + 2) and not all(w.done() for w in workers):
                time.sleep(0.01)
            owner.group.ensure("mcp", "player", engines=2)
            outcome.mebibytes.append(_mebibytes(owner.group))
            time.sleep(chance.random() / 20)
            kill(victim, owner.group)
            outcome.kills += 1
        over.set()
        for worker in web_workers:
            comments, faults = worker.result()
            outcome.comments += comments
            outcome.faults += faults
        for client, worker in zip(clients, workers, strict=True):
            acknowledged = worker.result()
            outcome.acknowledged += len(acknowledged)
            # A verdict comes only if the history, its hashes and the app's export agree.
            client.finish()
            stored = [entry.action.move_step.x for entry in owner.record(client.id).history.entries]
            if stored != acknowledged:
                outcome.faults.append(
                    f"{client.id}: {len(acknowledged)} acknowledged, {len(stored)} stored"
                )
        everyone = family(owner.group)
        owner.group.stop()
    _, alive = psutil.wait_procs(everyone, timeout=5)
    outcome.faults += [f"{one} is left" for one in alive if is_running(one)]
    return outcome


def _web_world(number):
    """Every fourth session gets a new server and tab each time, and the rest use theirs again."""
    return world_on(quick_notes_app() if number % 4 else notes_app(), COMMENT_ON_GROCERIES)


def _act(client, count, done, number):
    acknowledged = []
    for x in range(count):
        client.act("move_step", {"id": "Archive", "x": x, "y": 200})
        acknowledged.append(x)
        done[number] += 1
        if x % 50 == 0:
            client.check()
    return acknowledged


def _mebibytes(group):
    total = 0
    with suppress(psutil.Error, FileNotFoundError):
        for process in family(group):
            total += process.memory_full_info().pss
    return total >> 20


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        os.environ["PRACTONAUT_HOME"] = home
        found = soak(*map(int, sys.argv[1:] or (64, 100_000, 100, 4)))
    quarter = len(found.mebibytes) // 4 or 1
    spans = found.mebibytes[quarter : 2 * quarter], found.mebibytes[-quarter:]
    # A sample is low while a browser restarts, and high while a restarted host catches up.
    early, late = (sorted(span)[3 * len(span) // 4] for span in spans)
    print(f"{found.acknowledged:,} actions, {found.comments:,} comments and {found.kills} kills")
    print(f"Upper quartile: {early} MiB in the second quarter, and {late} MiB in the last")
    print(f"Peak: {max(spans[0])} MiB and {max(spans[1])} MiB")
    sys.exit("\n".join(found.faults + ["Memory grew."] * (late > 1.2 * early)) or None)
