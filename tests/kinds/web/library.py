"""Benches tasks on web apps, as a user does."""

from tests.commands import run_json


def results_of(agent, tasks, folder, *options):
    """Whether each task passed. A run without a score fails the test."""
    report = run_json("bench", "--agent", agent, "--tasks", tasks, "--out", folder, *options)
    return {run["task"]: run["passed"] for run in report["runs"]}
