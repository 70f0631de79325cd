"""What a sealed agent can see and change, and that ordinary agents still start."""

import json
import os
import shutil
import socket
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryFile, mkdtemp

import pytest

from practonaut.bench.seal import Seal
from practonaut.bench.seal.needs import Needs
from practonaut.report.folder import BenchFolder
from practonaut.report.junit import junit
from practonaut.runtime.home import Home
from practonaut.worlds.library import LIBRARY
from tests.bench.templates import TASK, template, working_folder
from tests.commands import ROOT, move_user_home, run, run_json
from tests.models import model_server

RENAME = LIBRARY / "excalidraw/rename-step"
DRAWING = (RENAME / "world/start.excalidraw").read_text()
BENCH = ROOT / "tests/released/0.1.0/benches/excalidraw-actions"
FILES = "--interface", "file", "--tasks", "excalidraw/rename-step"
FIND = 'find "$(dirname "$0")" -type f -size +0 -printf "%P\\n" -o -type s -print'


class Sealed:
    """A command under the seal, which can be run again and again as in a bench."""

    def __init__(self, *command, share=()):
        self._command = [*map(str, command)]
        self._needs = Needs(self._command)
        self._seal = Seal(self._needs, [*map(str, share)], Home.default())

    def run(self, login=None, **variables):
        folder = Path(mkdtemp(dir=Home.default().runtime))
        for name in "work", "home":
            (folder / name).mkdir()
        environment = self._seal.environment(os.environ | self._needs.environment | variables)
        with TemporaryFile() as status:
            answers = self._seal.view.answers_in_mounts()
            descriptor = status.fileno()
            command = [
                *self._seal.command(folder, answers, login or {}, descriptor),
                *self._command,
            ]
            done = subprocess.run(
                command, env=environment, pass_fds=[descriptor], capture_output=True, text=True
            )
        assert done.returncode == 0, done.stderr
        return sorted(done.stdout.split())


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    move_user_home(monkeypatch, tmp_path / "user")
    return write(tmp_path / "user", {"diary.txt": "private", ".cache/uv/wheel": "cached"})


@pytest.fixture
def project(user):
    return write(user / "project", {"agent.sh": FIND})


def test_beside_its_script_an_agent_sees_the_users_files_but_nothing_that_holds_an_answer(project):
    model = (ROOT / "tests/kinds/diagram/apps/model.bpmn").read_text("latin-1")
    sorted_keys = json.dumps(json.loads(DRAWING), sort_keys=True)
    own = {"prompts/system.txt": "Be brief.", "edit.py": 'KIND = {"type": "excalidraw"}'}
    own |= {"logs/runs/notes.json": '{"format": "short"}', "tasks/todo.txt": "Sleep."}
    answers = {"after.excalidraw": DRAWING, "old/copy.txt": DRAWING, "sorted": sorted_keys}
    answers |= {"model.xml": model, "wide.xml": model.encode("utf-16"), ".git/HEAD": "main"}
    answers |= {"note.md": "---\nexcalidraw-plugin: parsed\n---", "backup.tar.gz": "packed"}
    answers |= {"page.html": (ROOT / "docs/example-report.html").read_text()}
    answers |= {"moved.json": (RENAME / "oracle.json").read_text()}
    answers |= {"log.txt": min(BENCH.glob("runs/*/calls.jsonl")).read_text()}
    answers |= {"results.xml": junit(BenchFolder(BENCH).report())}
    write(project, own | answers)
    # No home has seen these, as after their parent was renamed.
    shutil.copytree(RENAME, project / "renamed/task")
    shutil.copytree(BENCH, project / "renamed/bench")
    shutil.copytree(BENCH / "runs", project / "copied")
    shutil.copytree(BENCH, project, dirs_exist_ok=True)
    with socket.socket(socket.AF_UNIX) as server, chdir(project):
        server.bind("server.sock")
        assert Sealed("sh", project / "agent.sh").run() == sorted(["agent.sh", *own])


def test_a_picture_with_a_drawing_in_it_is_hidden_and_a_plain_one_is_not(project):
    plain = (ROOT / "docs/images/player.png").read_bytes()
    scene = b'tEXtapplication/vnd.excalidraw+json\0{"encoded":"x"}0000'
    write(project, {"plain.png": plain, "goal.png": plain[:-12] + scene + plain[-12:]})
    assert Sealed("sh", project / "agent.sh").run() == ["agent.sh", "plain.png"]


def test_a_bench_that_starts_later_stays_out_of_sight(project):
    (project / "results").mkdir()
    agent = Sealed("sh", project / "agent.sh")
    for place in "later", "results/later":
        shutil.copytree(BENCH, project / place)
    assert agent.run() == ["agent.sh"]


def test_a_project_within_installed_software_shows_no_answer_either(tmp_path):
    files = {"agent.sh": FIND, "after.excalidraw": DRAWING}
    with chdir(project := write(tmp_path / "node_modules/mine", files)):
        assert Sealed("sh", project / "agent.sh").run() == ["agent.sh"]


def test_of_the_home_an_agent_that_lies_directly_in_it_sees_only_itself(user):
    write(user, {"agent.sh": FIND})
    assert Sealed("sh", user / "agent.sh", user).run() == ["agent.sh"]


def test_nothing_that_it_writes_reaches_a_later_run_or_the_install(project, user):
    write(project, {"agent.sh": "for p in $PLACES; do cat $p; echo a >> $p && echo $p; done; :"})
    fresh = ["note", f"{user}/note", "/tmp/note", "/var/tmp/note", "/dev/shm/note"]
    closed = [f"{project}/note", f"{ROOT}/services/checker/note", f"{sys.prefix}/note", "/note"]
    agent = Sealed("sh", project / "agent.sh", sys.executable)
    for _ in range(2):
        assert agent.run(PLACES=" ".join(fresh + closed)) == sorted(fresh)
    assert not (user / "note").exists()


def test_of_a_login_only_the_credentials_file_keeps_what_is_written(user):
    write(user, {".cli/login.json": "old", ".cli/settings.json": "mine"})
    agent = Sealed("sh", "-c", "cd; cd .cli; ls; echo new | tee login.json > settings.json")
    assert agent.run(login={".cli/login.json": user / ".cli/login.json"}) == ["login.json"]
    assert [file.read_text() for file in sorted(user.glob(".cli/*"))] == ["new\n", "mine"]


def test_an_agent_can_import_practonaut_but_finds_no_task_generator_or_test():
    look = f"import glob, practonaut.kinds.diagram.apps; root = '{ROOT}/'\n"
    look += "print(*glob.glob('practonaut/kinds/diagram/kind.py', root_dir=root))\n"
    sources = "*/kinds/*/families/*", "*/kinds/web/shipped/*/*"
    for pattern in "tasks/*", "practonaut/tasks/*", *sources, "tests/*", ".git":
        assert [*ROOT.glob(pattern)]
        look += f"print(*glob.glob(root + '{pattern}'))\n"
    assert Sealed(sys.executable, "-c", look).run() == ["practonaut/kinds/diagram/kind.py"]


def test_an_installed_practonaut_shows_no_task_and_an_editable_package_works(project, tmp_path):
    venv.create(tmp_path / "env", symlinks=True)
    [packages] = tmp_path.glob("env/lib/*/site-packages")
    generators = ("kinds/diagram/families/pack.py", "worlds/challenges/pack.py")
    write(packages, {f"practonaut/{place}": "1" for place in generators})
    write(packages, {"mine.pth": f"{project}/src"})
    shutil.copytree(RENAME, packages / "practonaut/tasks/rename")
    look = f"import glob; print('ran', *glob.glob('{packages}/practonaut/**/*.*', recursive=True))"
    write(project, {"src/mine/__main__.py": look})
    assert Sealed(tmp_path / "env/bin/python", "-m", "mine").run() == ["ran"]


def test_python_finds_a_module_of_the_current_folder(project):
    with chdir(write(project, {"mine/__main__.py": "import helper", "helper.py": "print('ran')"})):
        assert Sealed(sys.executable, "-m", "mine").run() == ["ran"]


def test_uv_runs_an_agent_in_its_projects_environment(project, monkeypatch):
    settings = '[project]\nname = "mine"\nversion = "1"\nrequires-python = ">=3.11"'
    write(project, {"pyproject.toml": settings, "agent.py": "import sys; print(sys.prefix)"})
    monkeypatch.setenv("UV_PYTHON", os.path.realpath(sys.executable))
    with chdir(project):
        agent = Sealed(
            Path(sys.executable).with_name("uv"), "run", "--offline", project / "agent.py"
        )
    assert agent.run() == [str(project / ".venv")]


def test_npx_runs_a_package_of_the_project(project, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    script = '#!/usr/bin/env node\nrequire("fs").writeFileSync(process.argv[2], require("word"))'
    write(project / "node_modules", {".bin/mine": script, "word/index.js": "module.exports = 'x'"})
    (project / "node_modules/.bin/mine").chmod(0o755)
    agent = "npx --offline mine {board}"
    [only] = run_json("bench", "--agent", agent, *FILES, cwd=project)["runs"]
    assert only["cause"].startswith("Its file was not taken")


@pytest.fixture
def large(project):
    """Too large to copy, so it is mounted."""
    (project / "data").mkdir()
    for number in range(5001):
        (project / f"data/{number}").touch()
    return project / "data"


def test_thousands_of_known_folders_and_a_large_one_do_not_stop_a_run(own_home, project, large):
    for number in range(4600):
        (folder := project / f"tasks/{number}").mkdir(parents=True)
        own_home.remember(folder)
    (own_home.folder("known") / "looping").symlink_to("looping")
    agent = Sealed("sh", project / "agent.sh")
    shutil.copytree(BENCH, large / "later")
    assert agent.run() == ["agent.sh"]


def test_a_run_is_not_scored_if_an_answer_came_into_a_mounted_folder(home, project, large):
    with ThreadPoolExecutor(1) as thread:
        options = *template("waiting"), *TASK, "--share", project
        running = thread.submit(run_json, "bench", *options, code=3)
        work = working_folder(home)
        write(large, {"after.excalidraw": DRAWING})
        (work / "go").touch()
        assert "came into the agent's sight" in running.result()["runs"][0]["cause"]


def test_an_agent_cannot_pass_by_copying_the_goal(project):
    write(project, {"after.excalidraw": DRAWING.replace("Recieve", "Receive")})
    options = "--agent", "cp after.excalidraw {board}", *FILES
    [only] = run_json("bench", *options, "--share", ".", "--out", ".", cwd=project)["runs"]
    assert only["passed"] is False
    assert "could hold an answer" in only["cause"]
    refusal = run("bench", *options, "--share", "after.excalidraw", cwd=project, code=2).stderr
    assert "solves excalidraw/rename-step" in refusal


def test_a_missing_path_gives_a_hint_and_a_share_is_recorded_and_resumed(project, user):
    write(user, {"rules/fix.sed": "s/Recieve/Receive/", "rules/sample.excalidraw": DRAWING})
    script = f'set -e; sed -i -f {user}/rules/fix.sed "$1"; cat {user}/rules/sample.excalidraw'
    write(project, {"agent.sh": script})
    options = "--agent", "sh agent.sh {board}", *FILES
    [only] = run_json("bench", *options, cwd=project, code=3)["runs"]
    assert f"--share {user}/rules/fix.sed" in only["cause"]
    shares = "--share", "../rules", "--share", "../rules/sample.excalidraw"
    run("bench", *options, *shares, "--out", ".", "--max-cost", 0, cwd=project, code=3)
    report = run_json("bench", "--resume", ".", cwd=project)
    assert report["setup"]["share"] == [f"{user}/rules", f"{user}/rules/sample.excalidraw"]
    assert [(one["status"], one["passed"]) for one in report["runs"]] == [("completed", True)]


@pytest.mark.parametrize(
    ("path", "cause"), [("~", "too much"), ("lost", "no such file"), (LIBRARY, "stays hidden")]
)
def test_what_cannot_be_shared_is_refused(path, cause):
    assert cause in run("bench", *template("solve"), "--share", path, code=2).stderr


def test_a_seal_that_fails_to_start_gives_an_unscored_run(project, monkeypatch):
    real = shutil.which("bwrap")
    failing = f'#!/bin/sh\ncase "$*" in *--chdir*) exec {real} --bind /lost /lost "$@";; esac'
    (write(project, {"bin/bwrap": failing}) / "bin/bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(project / "bin"), prepend=":")
    [only] = run_json("bench", "--agent", "true {board}", *FILES, code=3)["runs"]
    assert only["cause"].startswith("The seal failed to start. bwrap:")


def test_a_proxy_never_gets_the_sessions_address(monkeypatch):
    with model_server() as (proxy, _):
        for name in "http_proxy", "HTTP_PROXY", "ALL_PROXY":
            monkeypatch.setenv(name, proxy)
        monkeypatch.setenv("no_proxy", "example.org")
        monkeypatch.delenv("NO_PROXY", raising=False)
        assert run_json("bench", *template("solve"), *TASK)["summary"]["passed"] == 1
