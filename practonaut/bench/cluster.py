"""Spreads a bench's runs over a Ray cluster. Each node uses a group of its own."""

import os
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache
from typing import Any

from practonaut import __version__
from practonaut.base.errors import PractonautError, Unavailable
from practonaut.bench.agents import Agent
from practonaut.bench.agents.choice import agent_for
from practonaut.bench.plan import Plan
from practonaut.bench.run import Outcome, PlannedRun, execute_run
from practonaut.bench.runner import Start
from practonaut.bench.secrecy import without_secrets
from practonaut.client.owner import Owner
from practonaut.client.replies import MODES
from practonaut.report.format import Setup

# A run mostly waits for its agent's model.
_CPUS_A_RUN = 0.5
_RETRIES = 5
_LONGEST_CAUSE = 500


@contextmanager
def on_cluster(plan: Plan, address: str) -> Iterator[Start]:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        import ray

        ray.init(address, logging_level="ERROR", log_to_driver=False)
    except ImportError:
        raise Unavailable('--ray needs the extra "ray": pip install ".[ray]" in a clone.') from None
    except (ConnectionError, ValueError) as error:
        raise Unavailable(f"There is no Ray cluster at {address}: {error}") from error
    options = {"num_cpus": _CPUS_A_RUN, "max_retries": _RETRIES, "scheduling_strategy": "SPREAD"}
    remote = ray.remote(**options)(_on_node)
    report = plan.report
    expected = __version__, report.mode, report.isolation

    def start(planned: PlannedRun) -> Future[Outcome]:
        outcome: Future[Outcome] = Future()

        def deliver(done: Future[Any]) -> None:
            error = done.exception()
            outcome.set_result(
                planned.lost(f"The cluster lost the run: {error}"[:_LONGEST_CAUSE])
                if error
                else done.result()
            )

        reference = remote.remote(planned, plan.command, report.setup.model_dump_json(), expected)
        reference.future().add_done_callback(deliver)
        return outcome

    # Ray tells of a lost node on stdout, where a report may be wanted as JSON.
    stdout = os.dup(1)
    os.dup2(2, 1)
    try:
        yield start
    finally:
        ray.shutdown()
        sys.stdout.flush()
        os.dup2(stdout, 1)


def _on_node(planned: PlannedRun, command: str, setup: str, expected: tuple[str, ...]) -> Outcome:
    try:
        owner, agent = _owner_and_agent(command, setup)
    except PractonautError as error:
        return planned.unscored(f"A node cannot run the agent: {error}")
    if expected != (here := (__version__, MODES[owner.mode], agent.isolation)):
        return planned.unscored(
            f"A node runs on {', '.join(here)}, and the bench on {', '.join(expected)}."
        )
    return execute_run(planned, Setup.model_validate_json(setup), agent, owner, threading.Event())


@cache
def _owner_and_agent(command: str, setup: str) -> tuple[Owner, Agent]:
    without_secrets(command)
    return Owner(), agent_for(command, Setup.model_validate_json(setup))
