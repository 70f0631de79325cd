"""What is kept of the runs that are under way when a bench is interrupted."""

import json
import signal
import subprocess
from concurrent.futures import Future

import pytest

from practonaut.bench.agents import AgentResult
from practonaut.bench.plan import Plan
from practonaut.bench.runner import locally, run_plan
from practonaut.cli.model_options import model_options
from practonaut.report.headline import cost_of
from tests.bench.templates import TASK, template, working_folder
from tests.commands import INTERRUPTIBLE, run, run_json
from tests.models import CONNECT, INPUT_TOKENS, SILENCE, model_server


def interrupted(home, out, agent, by=signal.SIGINT):
    """The report of a bench of two runs, which gets the signal while its first agent waits."""
    options = "--repeats", "2", "--jobs", "1", "--max-cost", "9", "--out", out
    with subprocess.Popen([*INTERRUPTIBLE, "bench", *agent, *TASK, *options]) as bench:
        try:
            working_folder(home)
        finally:
            bench.send_signal(by)
    assert bench.returncode == 130
    run("report", out, "--verify")
    return json.loads((out / "report.json").read_text())


@pytest.mark.parametrize("by", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupted_run_has_no_score_but_its_cost_counts(home, tmp_path, monkeypatch, by):
    report = interrupted(home, tmp_path, template("paying", "{usage_file}"), by)
    [only] = report["runs"]
    assert (only["passed"], only["cause"]) == (None, "The bench was interrupted.")
    assert report["summary"]["usage"]["cost"] == 1

    monkeypatch.setenv("MENDED", "yes")
    assert (
        "--max-cost is spent" in run("bench", "--resume", tmp_path, "--max-cost", 1, code=3).stderr
    )
    summary = run_json("bench", "--resume", tmp_path)["summary"]
    assert (summary["passed"], summary["usage"]["cost"]) == (2, 3)


def test_a_run_that_had_finished_keeps_its_verdict(home, tmp_path):
    [only] = interrupted(home, tmp_path, template("paying", "{usage_file}", "finish"))["runs"]
    assert (only["passed"], only["usage"]["cost"]) == (True, 1)


def test_an_agent_that_had_not_told_its_cost_is_not_taken_to_be_free(home, tmp_path):
    report = interrupted(home, tmp_path, template("waiting"))
    assert report["summary"]["costs"]["dollars"]["unknown_runs"] == 1
    assert not report["cost_cap"]["held"]


def test_the_tokens_of_an_interrupted_model_count(owner):
    def interrupt(request):
        plan.stop.set()
        return SILENCE

    with model_server(CONNECT, interrupt) as (url, _):
        options = model_options(url, None, ["input_price=1000", "output_price=0"])
        plan = Plan.new("model", [TASK[1]], {"model": "any", "model_options": options}, owner)
        with locally(plan, owner, jobs=1) as start:
            run_plan(plan, start, 1, on_run=lambda run: None)

    [only] = plan.report.runs
    assert (only.passed, only.usage.input_tokens, only.usage.cost) == (None, INPUT_TOKENS, 1)


def test_a_run_that_is_not_waited_for_leaves_the_total_a_lower_bound(owner):
    plan = Plan.new(template("solve", "{usage_file}")[1], [TASK[1]], {"repeats": 2}, owner)
    never_ending = [Future()]

    def start_one(planned):
        if never_ending:
            return never_ending.pop()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_plan(plan, start_one, 2, on_run=lambda run: None)
    assert plan.report.summary.costs["dollars"].unknown_runs == 1

    with locally(plan, owner, jobs=1) as start:
        run_plan(plan, start, 1, on_run=lambda run: None)
    assert cost_of(plan.report).startswith("at least $2.00")


def test_a_try_that_never_began_does_not_hide_the_unknown_cost_of_the_one_before(owner):
    plan = Plan.new("nop", [TASK[1]], {}, owner)
    [planned] = plan.planned_runs()
    plan.store(planned.as_run(AgentResult("infra_error"), {}, calls=3), {})
    plan.store(*planned.unscored("The app did not start."))
    assert plan.write_report().summary.costs["dollars"].unknown_runs == 1
