"""Agents that are programs: how they end, what they can see, and what is kept of them."""

import json
import shlex
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import psutil
import pytest

from practonaut.bench.seal import can_seal
from practonaut.client.group import Group
from practonaut.worlds.library import LIBRARY
from tests.bench.templates import AGENT, TASK, template, working_folder
from tests.commands import (
    INTERRUPTIBLE,
    PRACTONAUT,
    break_bubblewrap,
    export_all,
    run,
    run_json,
    until,
)
from tests.processes import kill


def lingering(mark):
    return [
        one for one in psutil.process_iter(["cmdline"]) if str(mark) in (one.info["cmdline"] or ())
    ]


@pytest.fixture(params=["sealed", "open"])
def isolation(request, monkeypatch, tmp_path):
    assert can_seal(), "The tests need bubblewrap: run `practonaut setup`."
    if request.param == "open":
        break_bubblewrap(monkeypatch, tmp_path)
    return request.param


def test_the_final_board_decides_however_the_agent_ends():
    [solved] = run_json("bench", *template("solve", "{usage_file}"), *TASK)["runs"]
    assert (solved["status"], solved["passed"], solved["usage"]["input_tokens"]) == (
        "completed",
        True,
        10,
    )
    [crashed] = run_json("bench", *template("crash"), *TASK)["runs"]
    assert (crashed["status"], crashed["passed"]) == ("agent_failed", True)


def test_an_agent_that_never_saw_the_tools_is_not_scored():
    [only] = run_json("bench", "--agent", "true {mcp_config}", *TASK, code=3)["runs"]
    assert (only["status"], only["passed"]) == ("infra_error", None)
    assert "never saw the tools" in only["cause"]


def test_provider_failures_stay_in_sight_and_resume_retries_only_them(tmp_path, monkeypatch):
    out = tmp_path / "bench"
    first = run(
        "bench",
        *template("flaky"),
        *TASK,
        "--seeds",
        3,
        "--repeats",
        2,
        "--out",
        out,
        code=3,
    )
    assert "2 of 6 scored" in first.stdout
    before = json.loads((out / "report.json").read_text())
    assert before["summary"]["pass_hat_k"] == {}
    assert "cannot resume" in run("bench", "--resume", out, "--max-actions", 3, code=2).stderr
    assert "holds a bench already" in run("bench", "--agent", "nop", "--out", out, code=2).stderr
    monkeypatch.setenv("MENDED", "yes")
    after = run_json("bench", "--resume", out)
    assert sum(len(one["earlier_tries"]) for one in after["runs"]) == 4
    assert after["summary"]["passed"] == 6
    assert after["runs"][:2] == before["runs"][:2]
    run("report", out, "--verify")


def test_the_group_stays_up_while_an_agent_thinks(own_home, monkeypatch):
    monkeypatch.setenv("PRACTONAUT_IDLE_SECONDS", "2")
    assert run_json("bench", *template("slow"), *TASK)["summary"]["passed"] == 1


@pytest.mark.parametrize("outage", ["kill", "down"])
def test_a_run_that_loses_its_gateway_is_not_held_against_the_agent(own_home, outage):
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(run_json, "bench", *template("waiting"), *TASK, code=3)
        work = working_folder(own_home)
        kill("mcp", Group(own_home)) if outage == "kill" else run("down")
        (work / "go").touch()
        assert "gateway restarted" in running.result()["runs"][0]["cause"]


def test_a_folder_takes_one_bench_at_a_time(home, tmp_path):
    with ThreadPoolExecutor(1) as thread:
        out = tmp_path / "bench"
        running = thread.submit(run, "bench", *template("waiting"), *TASK, "--out", out)
        work = working_folder(home)
        second = subprocess.run([PRACTONAUT, "bench", "--resume", out], capture_output=True)
        (work / "go").touch()
        assert b"Another bench is running" in second.stderr
        assert "1 of 1 passed" in running.result().stdout


def test_unscored_tries_count_against_max_cost_whatever_else_their_usage_holds(tmp_path):
    agent = template("costly", "{usage_file}")
    cap = ("--max-cost", 3)
    assert "--max-cost 3" in run("bench", *agent, *TASK, *cap, "--out", tmp_path, code=3).stderr
    for _ in range(2):
        report = run_json("bench", "--resume", tmp_path, *cap, code=3)
        assert report["summary"]["usage"]["cost"] == 4


def test_resuming_where_the_agents_files_are_not_is_refused(tmp_path):
    agent = "--agent", f"{sys.executable} agent.py {{mcp_url}} solve", "--max-cost", 0
    run("bench", *agent, *TASK, "--out", tmp_path, cwd=AGENT.parent, code=3)
    assert "names agent.py" in run("bench", "--resume", ".", cwd=tmp_path, code=2).stderr
    run("bench", "--resume", tmp_path, cwd=AGENT.parent)


def test_max_cost_stops_starting_runs_resumably(tmp_path):
    options = *TASK, "--repeats", 4, "--jobs", 1, "--out", tmp_path
    assert (
        run_json("bench", *template("solve", "{usage_file}"), *options, "--max-cost", 2, code=3)[
            "summary"
        ]["runs"]
        == 2
    )
    run("report", tmp_path, "--junit", tmp_path / "junit.xml")
    cases = ElementTree.parse(tmp_path / "junit.xml").findall(".//testcase")
    assert [[one.get("type") for one in case] for case in cases] == [[]] * 2 + [["not_run"]] * 2
    assert run_json("bench", "--resume", tmp_path)["summary"]["usage"]["cost"] == 4


def test_a_timed_out_agent_is_gone_with_its_children_and_can_act_no_more(isolation, home, tmp_path):
    with ThreadPoolExecutor(1) as thread:
        agent = template("stubborn", tmp_path)
        running = thread.submit(run_json, "bench", *agent, *TASK, "--timeout", 2)
        url = (working_folder(home) / "url").read_text()
        report = running.result()
    assert (report["isolation"], report["runs"][0]["status"], report["runs"][0]["passed"]) == (
        isolation,
        "timeout",
        False,
    )
    assert lingering(tmp_path) == []
    subprocess.run([sys.executable, AGENT, url, "solve"], check=True)
    assert run_json("sessions", "list")[0]["revision"] == 0


def test_ctrl_c_leaves_a_valid_report_and_no_process(isolation, tmp_path):
    bench = subprocess.Popen(
        [*INTERRUPTIBLE, "bench", *template("stubborn", tmp_path), *TASK, "--out", tmp_path / "out"]
    )
    until(lambda: any("-c" in one.info["cmdline"] for one in lingering(tmp_path)))
    bench.send_signal(signal.SIGINT)
    assert bench.wait(20) == 130
    assert lingering(tmp_path) == []
    assert run_json("report", tmp_path / "out", "--verify")["summary"]["planned"] == 1


def test_a_killed_bench_resumes_without_repeating_a_run(tmp_path):
    bench = subprocess.Popen(
        [
            PRACTONAUT,
            "bench",
            *template("solve"),
            *TASK,
            "--repeats",
            "20",
            "--jobs",
            "1",
            "--out",
            tmp_path,
        ]
    )
    until(lambda: len(list(tmp_path.glob("runs/*/run.json"))) > 2)
    bench.kill()
    bench.wait()
    done = {path: path.read_bytes() for path in tmp_path.glob("runs/*/run.json")}
    assert len(done) < 20
    assert run_json("bench", "--resume", tmp_path)["summary"]["passed"] == 20
    assert done == {path: path.read_bytes() for path in done}


def test_a_sealed_agent_finds_no_oracle_token_or_other_run(isolation, home, tmp_path):
    task = shutil.copytree(LIBRARY / "excalidraw/connect", tmp_path / "secrets/mine")
    oracle = task / "oracle.json"
    oracle.write_text(oracle.read_text().replace("doubled arrow", "PLANTED"))
    run(
        "bench",
        "--agent",
        "oracle",
        "--world",
        task / "world",
        "--out",
        tmp_path / "secrets/earlier",
    )
    run("report", shutil.copytree(tmp_path / "secrets/earlier", tmp_path / "secrets/fetched"))
    places = tmp_path / "secrets", home.root, home.runtime, LIBRARY, LIBRARY.resolve()
    run(
        "bench",
        *template("nosy", *places),
        "--world",
        task / "world",
        "--out",
        tmp_path / "secrets/now",
    )
    [output] = tmp_path.glob("secrets/now/runs/*/agent.stdout")
    found = output.read_text()
    secrets = ["PLANTED", "near_misses", home.token, '"passed": true', "supervisord"]
    # Unsealed it finds them all, which shows that it looks in the right places.
    assert [secret for secret in secrets if secret in found] == (
        [] if isolation == "sealed" else secrets
    )
    assert home.player_token not in found


def test_markup_stays_text_and_secrets_stay_out_of_everything(tmp_path, monkeypatch, page):
    markup = "</text></svg></pre><script>document.title='owned'</script><img src=x>[bold]]]>&"
    monkeypatch.setenv("MY_API_KEY", "key-from-the-environment")
    out = tmp_path / "bench"
    agent = template("loud", markup, "--api-key", "key-on-the-line")
    shown = run("bench", *agent, *TASK, "--out", out).stdout
    assert markup in shown
    assert "\x1b" not in shown
    export_all(out, tmp_path)
    for file in "junit.xml", "card.svg", "card-dark.svg", "badge.svg":
        assert not ElementTree.parse(tmp_path / file).findall(".//{*}script")
    page.goto((tmp_path / "page.html").as_uri())
    assert page.locator("main script, img").count() == 0
    assert markup in page.locator(".run").text_content()
    everything = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"key-from" not in everything
    assert b"key-on-the-line" not in everything
    assert b"/mcp/[hidden]" in everything


EDIT = "from sys import argv; p = argv[1]; "
EDIT += "t = open(p).read(); open(p, 'w').write(t.replace('Recieve', 'Receive'))"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (shlex.join([sys.executable, "-c", EDIT, "{board}"]), None),
        ("rm {board}", "No such file"),
        ("truncate -s 99 {board}", "damaged"),
        ("ln -sf /dev/zero {board}", "not followed"),
    ],
)
def test_a_file_is_judged_as_the_app_shows_it_or_fails_with_the_reason(command, cause):
    [only] = run_json(
        "bench", "--agent", command, "--interface", "file", "--tasks", "excalidraw/rename-step"
    )["runs"]
    assert only["passed"] is (cause is None)
    assert (cause or "") in only["cause"]


@pytest.mark.parametrize(
    ("agent", "cause"),
    [
        ("orcale", 'Did you mean "oracle"'),
        ("true", "{mcp_url}"),
        ("true 'open", "cannot be split"),
        ("true {board} {mcp_url}", "--interface file"),
    ],
)
def test_a_template_that_cannot_work_is_refused_at_once(agent, cause):
    assert cause in run("bench", "--agent", agent, code=2).stderr
