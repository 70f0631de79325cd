"""Makes the runs of a plan, several at a time."""

import math
import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager

from practonaut.bench.agents import Interrupted
from practonaut.bench.plan import Plan
from practonaut.bench.run import INTERRUPTED, Outcome, PlannedRun, execute_run
from practonaut.client.group import MOST_ENGINES
from practonaut.client.owner import Owner
from practonaut.report.format import Run
from practonaut.v1.history_pb2 import REAL_ENGINE

# Starts a run. Leaving the context ends those that are under way.
Start = Callable[[PlannedRun], Future[Outcome]]

_RUNS_AN_ENGINE = 8
_SECONDS_BETWEEN_REPORTS = 5
# Between reports, the bench waits at least so many times as long as writing one took.
_PAUSE_FACTOR = 50


@contextmanager
def locally(plan: Plan, owner: Owner, jobs: int) -> Iterator[Start]:
    engines = min(math.ceil(jobs / _RUNS_AN_ENGINE), os.cpu_count() or 1, MOST_ENGINES)
    owner.group.ensure("mcp", engines=engines if owner.mode == REAL_ENGINE else 0)
    with ThreadPoolExecutor(jobs) as threads:
        try:
            yield lambda planned: threads.submit(
                execute_run, planned, plan.report.setup, plan.agent, owner, plan.stop
            )
        finally:
            plan.stop.set()


def run_plan(plan: Plan, start: Start, jobs: int, on_run: Callable[[Run], None]) -> None:
    """Starts no further run once `--max-cost` is spent. However it ends, the report is valid."""
    max_cost = math.inf if plan.max_cost is None else plan.max_cost
    waiting = [planned for planned in reversed(plan.planned_runs()) if not plan.is_scored(planned)]
    under_way: dict[Future[Outcome], PlannedRun] = {}
    spent = sum(run.usage.cost or 0 for run in plan.runs.values())
    next_report = time.monotonic() + _SECONDS_BETWEEN_REPORTS
    try:
        while True:
            while waiting and len(under_way) < jobs and spent < max_cost and not plan.stop.is_set():
                planned = waiting.pop()
                under_way[start(planned)] = planned
            if not under_way:
                return
            for future in wait(under_way, return_when=FIRST_COMPLETED).done:
                if not isinstance(future.exception(), Interrupted):
                    run, files = future.result()
                    spent += run.usage.cost or 0
                    plan.store(run, files)
                    on_run(run)
                del under_way[future]
            if (now := time.monotonic()) > next_report:
                plan.write_report()
                # A large report takes a while, and must not crowd the runs out.
                pause = _PAUSE_FACTOR * (time.monotonic() - now)
                next_report = now + max(_SECONDS_BETWEEN_REPORTS, pause)
    finally:
        if under_way:
            # An interrupt may have come between a run's folder and its entry here.
            plan.load_runs()
        for planned in under_way.values():
            if not plan.is_scored(planned):
                plan.store(*planned.lost(INTERRUPTED))
        plan.write_report()
