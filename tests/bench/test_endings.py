"""Whose fault an ending is, and what a run cost."""

import json
import shutil
from pathlib import Path

import pytest

from practonaut import CHECKER_VERSION
from practonaut.bench.cost import Tokens, price
from tests.bench.templates import TASK, template
from tests.commands import ROOT, run, run_json

RELEASED = ROOT / "tests/released/0.1.0/benches/excalidraw-actions"


@pytest.mark.parametrize("behaviour", ["quitting", "spendthrift"])
def test_a_run_whose_attempt_was_over_keeps_its_verdict_though_it_exits_with_75(behaviour):
    [only] = run_json("bench", *template(behaviour), *TASK, "--max-actions", 1)["runs"]
    assert (only["status"], only["passed"]) == ("completed", False)


def test_handing_in_a_file_does_not_get_a_failed_provider_scored():
    agent = "--agent", "sh -c 'exit 75' {board}", "--interface", "file"
    [only] = run_json("bench", *agent, *TASK, "--max-actions", 1, code=3)["runs"]
    assert (only["status"], only["passed"]) == ("infra_error", None)


def test_a_group_of_exceptions_is_summed_up_by_what_was_raised():
    [only] = run_json("bench", *template("grouped"), *TASK)["runs"]
    assert only["cause"] == "The agent exited with 1. KeyError: 'choices'"


def counting(**usage):
    tokens = {"input_tokens": 100_000, "output_tokens": 10_000}
    return *template("counting", "{usage_file}", json.dumps(tokens | usage)), *TASK


@pytest.mark.parametrize(
    "agent",
    [
        counting(model="gpt-4o"),
        counting(model="openai/gpt-4o", total_tokens=7),
        (*counting(), "--model", "gpt-4o"),
    ],
)
def test_tokens_are_priced_so_that_the_cap_holds(agent):
    report = run_json("bench", *agent, "--repeats", 3, "--jobs", 1, "--max-cost", 0.3, code=3)
    [only] = report["runs"]
    assert (only["usage"]["cost"], only["cost_source"]) == (0.35, "priced")
    assert report["cost_cap"] == {"dollars": 0.3, "held": True}


def test_a_cap_that_cannot_hold_is_warned_of_and_recorded():
    done = run("bench", *counting(model="home-made"), "--repeats", 2, "--max-cost", 1, "--json")
    assert done.stderr.count("--max-cost does not hold") == 1
    assert json.loads(done.stdout)["cost_cap"] == {"dollars": 1, "held": False}


def test_many_short_requests_are_not_priced_as_one_long_one():
    def dollars(requests):
        return price([Tokens("claude-sonnet-4-5", input=1_000_000, output=0, requests=requests)])

    assert (dollars(100), dollars(1)) == (3, 6)


def test_a_bench_that_an_older_checker_judged_gets_no_verdicts_of_a_newer_one(tmp_path):
    bench = Path(shutil.copytree(RELEASED, tmp_path / "bench"))
    assert run_json("bench", "--resume", bench)["versions"]["checker"] == "1"
    first, *others = sorted(bench.glob("runs/*"))
    shutil.rmtree(first)
    refusal = run("bench", "--resume", bench, code=2).stderr
    assert f"began with checker 1, and cannot resume with checker {CHECKER_VERSION}" in refusal
    for other in others:
        shutil.rmtree(other)
    assert run_json("bench", "--resume", bench)["versions"]["checker"] == str(CHECKER_VERSION)
    run("report", bench, "--verify")
