"""Runs the `practonaut` command as a user does."""

import json
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from practonaut.runtime.browser import find_browser

ROOT = Path(__file__).parents[1]
PRACTONAUT = str(Path(sys.executable).with_name("practonaut"))
# A background job ignores some signals, and so would its children. `preexec_fn` could undo that
# too, but gRPC's threads may crash the forked child.
_HEED_SIGNALS = """import os, signal, sys
for one in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
    signal.signal(one, signal.SIG_DFL)
os.execv(sys.argv[1], sys.argv[1:])"""
INTERRUPTIBLE = [sys.executable, f"-c{_HEED_SIGNALS}", PRACTONAUT]


def run(*arguments, code=0, **options):
    done = subprocess.run(
        [PRACTONAUT, *map(str, arguments)], capture_output=True, text=True, **options
    )
    assert done.returncode == code, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


def run_json(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options).stdout)


def export_all(bench, folder, *options):
    files = {"html": "page.html", "junit": "junit.xml", "card": "card", "badge": "badge.svg"}
    named = (f"--{form}={folder / file}" for form, file in (files | {"atif": "atif"}).items())
    run("report", bench, *options, *named)


def until(holds, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := holds()):
        assert time.monotonic() < deadline, "It did not come true in time."
        time.sleep(0.02)
    return found


def move_user_home(monkeypatch, folder):
    """The browser stays the same, also where Playwright has put it into the real home."""
    monkeypatch.setenv("PRACTONAUT_BROWSER", str(find_browser()))
    monkeypatch.setenv("HOME", str(folder))


def break_bubblewrap(monkeypatch, folder):
    (folder / "bin").mkdir()
    (folder / "bin/bwrap").symlink_to(shutil.which("false"))
    monkeypatch.setenv("PATH", str(folder / "bin"), prepend=":")


@contextmanager
def openenv_server(tasks):
    """Gives its address."""
    command = [PRACTONAUT, "openenv", "--task", tasks]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def example(name, *arguments):
    return subprocess.check_output(
        [sys.executable, ROOT / "examples" / name, *map(str, arguments)], text=True
    )
