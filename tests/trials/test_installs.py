"""Installed outside the checkout, and on a full disk."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.commands import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1200)]

UV = Path(sys.executable).with_name("uv")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_runs_the_bench(tmp_path, source):
    wanted = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run(["git", "clone", "--quiet", ROOT, tmp_path / "clone"], check=True)
        subprocess.run(
            [UV, "build", "--quiet", "--out-dir", tmp_path, tmp_path / "clone"], check=True
        )
        [wanted] = tmp_path.glob("*.whl")
    python = os.environ.get("PRACTONAUT_TRIAL_PYTHON", sys.executable)
    subprocess.run([UV, "venv", "--quiet", "--python", python, tmp_path / "venv"], check=True)
    subprocess.run(
        [UV, "pip", "install", "--quiet", "--python", tmp_path / "venv", wanted], check=True
    )
    command = tmp_path / "venv/bin/practonaut"
    options = {"cwd": tmp_path, "env": os.environ | {"PRACTONAUT_HOME": str(tmp_path / "home")}}
    try:
        bench = [command, "bench", "--agent", "oracle", "--tasks", "all", "--seeds", "3", "--json"]
        report = json.loads(subprocess.check_output(bench, **options))
        subprocess.run([command, "up"], check=True, **options)
    finally:
        subprocess.run([command, "down"], check=True, **options)
    assert (report["mode"], report["summary"]["passed"]) == ("real-engine", 78)


FILLING = """
import os, pathlib, practonaut
from practonaut.client.group import Group, Home

with practonaut.open_session("excalidraw/connect", keep=True) as session:
    ballast = pathlib.Path(os.environ["PRACTONAUT_HOME"], "ballast")
    os.system(f"cat /dev/zero > {ballast} 2>/dev/null")
    try:
        for done in range(5000):
            session.act("move_step", {"id": "Request", "x": done, "y": 200})
    except practonaut.PractonautError as error:
        print(error)
    ballast.unlink()
    assert session.act("move_step", {"id": "Request", "x": 0, "y": 0}).revision == done + 1
    session.act("connect", {"from": "Request", "to": "Approve"})
    print(session.finish().passed)
Group(Home.default()).stop()
"""


def test_a_full_disk_is_named_and_the_session_carries_on_once_there_is_room(tmp_path):
    small = ["bwrap", "--dev-bind", "/", "/", "--size", str(2**23), "--tmpfs", tmp_path]
    environment = os.environ | {"PRACTONAUT_HOME": str(tmp_path)}
    said = subprocess.check_output(
        [*small, sys.executable, "-c", FILLING], env=environment, text=True
    )
    assert "disk is full. Nothing was changed.\nTrue" in said
