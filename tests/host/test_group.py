"""The processes: starting, scaling and stopping."""

import sqlite3
import subprocess
import sys
import time

import psutil
import pytest

from practonaut.base.errors import Unavailable
from practonaut.client.group import Group
from practonaut.client.owner import Owner
from tests.boards import client_on, drawing, seen, step
from tests.commands import run, run_json, until
from tests.processes import family, is_running


def test_sixteen_simultaneous_starts_share_one_group_on_separate_boards(own_home):
    program = (
        "import practonaut, sys\n"
        "with practonaut.open_session('excalidraw/connect') as session:\n"
        "    print(session.act('add_step', {'label': 'Mine'}).revision)"
    )
    starts = [
        subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) for _ in range(16)
    ]
    assert [one.communicate()[0] for one in starts] == [b"1\n"] * 16
    assert (own_home.root / "logs/supervisord.log").read_text().count("supervisord started") == 1


def test_up_rescales_and_down_leaves_no_process(own_home):
    status = run_json("up", "--engines", 2)
    assert sorted(one["name"] for one in status["processes"]) == [
        "checker",
        "engine_0",
        "engine_1",
        "host",
        "mcp",
        "player",
    ]
    with Owner() as owner:
        clients = [client_on(owner, drawing(step("A"))) for _ in range(4)]
        for engines in 2, 1, 3:
            assert len(run_json("up", "--engines", engines)["processes"]) == 4 + engines
            for client in clients:
                client.act("add_step", {"label": "N"})
        assert [len(seen(client)["steps"]) for client in clients] == [4] * 4
    everyone = family(Group(own_home))
    run("down")
    until(lambda: not any(map(is_running, everyone)))
    assert run_json("status")["running"] is False
    assert "Traceback" not in (own_home.root / "logs/mcp.log").read_text()


def test_a_group_that_started_on_demand_stops_when_idle_and_a_held_one_does_not(
    own_home, monkeypatch
):
    monkeypatch.setenv("PRACTONAUT_IDLE_SECONDS", "1")
    run("sessions", "list")
    until(lambda: not Group(own_home).processes())
    run("up")
    time.sleep(2.5)
    assert "host" in Group(own_home).processes()


def test_orphans_and_another_build_are_replaced(own_home):
    with Owner() as owner:
        client = client_on(owner, drawing(step("A")))
        host = psutil.Process(owner.group.processes()["host"])
        host.suspend()
        host.parent().kill()
        until(lambda: not own_home.socket("checker").exists())
        run("up")
        assert not is_running(host)
        before = owner.group.processes()["host"]
        (own_home.runtime / "build").write_text("another")
        run("sessions", "list")
        assert owner.group.processes()["host"] != before
        assert client.act("add_step", {"label": "N"}).revision == 1


def test_status_does_not_give_the_callers_mode_as_the_groups(owner, monkeypatch):
    owner.group.ensure(engines=1)
    monkeypatch.setenv("PRACTONAUT_BROWSER", "none")
    shown = run("status")
    assert "opened from this shell are model-only" in shown.stdout
    assert (shown.stdout + shown.stderr).count("model-only") == 1


def test_a_cold_engine_sizes_a_label_as_a_warm_one_does(own_home):
    label = "审批流程的下一个步骤 and a rather long remark besides"
    with Owner() as owner:
        sizes = [
            client_on(owner, drawing(step("A"))).act("add_step", {"label": label}).changed
            for _ in range(2)
        ]
    assert sizes[0] == sizes[1]
    assert sizes[0].put.steps[0].height > 70


def test_a_browser_that_does_not_start_is_named(own_home, monkeypatch):
    monkeypatch.setenv("PRACTONAUT_BROWSER", "false")
    assert "does not start" in run("bench", "--agent", "nop", code=3).stderr
    monkeypatch.setenv("PRACTONAUT_BROWSER", "no-such-browser")
    assert "not a program" in run("doctor", code=3).stdout


def test_a_browser_that_does_not_start_is_named_again_at_once(own_home, monkeypatch):
    monkeypatch.setenv("PRACTONAUT_BROWSER", "true")
    group = Group(own_home)
    group.ensure()
    # The second try comes while the first engine is still ending.
    for _ in range(2):
        with pytest.raises(Unavailable, match="does not start"):
            group.ensure(engines=1)


@pytest.mark.parametrize("seconds", ["10m", "0", "nan"])
def test_a_bad_idle_time_is_named_and_starts_nothing(own_home, monkeypatch, seconds):
    monkeypatch.setenv("PRACTONAUT_IDLE_SECONDS", seconds)
    assert "PRACTONAUT_IDLE_SECONDS" in run("up", code=2).stderr
    assert (Group(own_home).processes(), Group(own_home).is_held) == ({}, False)


def test_a_crash_on_import_is_named_and_does_not_outlast_its_cause(own_home, tmp_path, monkeypatch):
    (tmp_path / "uvloop.py").write_text("raise ImportError('a broken install')")
    with monkeypatch.context() as broken:
        broken.setenv("PYTHONPATH", str(tmp_path))
        with pytest.raises(Unavailable, match=r"keeps crashing.*ImportError: a broken install"):
            Group(own_home).ensure()
    assert run_json("sessions", "list") == []


def test_a_home_that_cannot_be_written_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PRACTONAUT_HOME", str(tmp_path / "file" / "home"))
    assert "Set PRACTONAUT_HOME" in run("sessions", "list", code=3).stderr


def test_a_database_of_a_newer_version_is_left_alone(own_home):
    run("sessions", "list")
    run("down")
    with sqlite3.connect(own_home.database) as database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    assert "newer Practonaut" in run("sessions", "list", code=3).stderr
