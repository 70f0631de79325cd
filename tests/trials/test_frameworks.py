"""Ray, and OpenEnv's own client."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from practonaut.client.group import Group
from practonaut.runtime.home import Home
from tests.commands import openenv_server, run, run_json, until
from tests.kinds.web.client.notes_tasks import write_tasks
from tests.kinds.web.notes_app import FOLDER, notes_app
from tests.trials.conftest import TOOLS

pytestmark = pytest.mark.slow

BENCH = "bench", "--agent", "random", "--tasks", "excalidraw", "--seeds", 3, "--repeats", 2


@pytest.fixture
def cluster(offline, monkeypatch, tmp_path):
    """Two nodes on loopback, each with a home of its own."""
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    from ray.cluster_utils import Cluster

    cluster, homes = Cluster(), [Home(tmp_path / name) for name in ("head", "other")]
    for home in homes:
        with monkeypatch.context() as patch:
            patch.setenv("PRACTONAUT_HOME", str(home.root))
            cluster.add_node(
                num_cpus=1,
                include_dashboard=False,
                node_ip_address="127.0.0.1",
                object_store_memory=10**8,
            )
    yield cluster, homes
    cluster.shutdown()
    for home in homes:
        Group(home).stop()


@pytest.mark.parametrize("killing", [False, True])
def test_two_ray_nodes_give_the_verdicts_of_a_local_bench(cluster, tmp_path, killing):
    nodes, homes = cluster
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(run_json, *BENCH, "--ray", nodes.address, "--out", tmp_path / "out")
        if killing:
            until(lambda: len(list(tmp_path.glob("out/runs/*"))) > 40, seconds=120)
            nodes.remove_node(next(iter(nodes.worker_nodes)), allow_graceful=False)
        spread, local = running.result(), run_json(*BENCH)
    assert all(home.database.exists() for home in homes)
    assert [one["verdict"] for one in spread["runs"]] == [one["verdict"] for one in local["runs"]]
    run("report", tmp_path / "out", "--verify")


def test_ray_nodes_run_their_own_copy_of_the_app(cluster, tmp_path):
    nodes, homes = cluster
    for home in homes:
        run("apps", "add", FOLDER, env=os.environ | {"PRACTONAUT_HOME": str(home.root)})
    tasks = write_tasks(tmp_path / "tasks", notes_app().name)
    options = "--tasks", tasks, "--repeats", 2, "--ray", nodes.address
    report = run_json("bench", "--agent", "oracle", *options, "--out", tmp_path / "out")
    assert [one["passed"] for one in report["runs"]] == [True] * 6
    run("report", tmp_path / "out", "--verify")


def test_what_is_shared_is_shared_on_each_node(cluster, tmp_path):
    (rules := tmp_path / "rules/fix.sed").parent.mkdir()
    rules.write_text("s/Recieve/Receive/")
    (agent := tmp_path / "agent/edit.sh").parent.mkdir()
    agent.write_text(f'sed -i -f {rules} "$1"')
    task = "--interface", "file", "--tasks", "excalidraw/rename-step", "--repeats", 4
    options = "--share", rules.parent, "--ray", cluster[0].address
    report = run_json("bench", "--agent", f"sh {agent} {{board}}", *task, *options)
    assert (report["isolation"], report["summary"]["passed"]) == ("sealed", 4)


OPENENV_CLIENT = """
import sys
from openenv.core import GenericEnvClient

with GenericEnvClient(base_url=sys.argv[1]).sync() as env:
    assert "Request" in env.reset(seed=0).observation["task"]["prompt"]
    env.step({"name": "connect", "params": {"from": "Request", "to": "Approve"}})
    last = env.step({"name": "finish"})
    print(last.reward, last.done, env.state()["step_count"])
"""


def test_openenvs_own_client_drives_an_episode(offline):
    with openenv_server("excalidraw/connect") as url:
        client = [TOOLS / "openenv/bin/python", "-c", OPENENV_CLIENT, url]
        assert subprocess.check_output(client, text=True) == "1.0 True 2\n"
