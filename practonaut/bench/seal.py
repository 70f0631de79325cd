"""Hides the answers from an agent's program with bubblewrap. Its own files and network stay."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from practonaut.home import RUNTIME_ROOT, Home
from practonaut.worlds.library import LIBRARY

# Without its capabilities, even root cannot lift a mount that hides something.
_WALLS = (
    *("--bind", "/", "/", "--dev", "/dev", "--unshare-pid", "--proc", "/proc"),
    *("--cap-drop", "ALL", "--die-with-parent", "--new-session"),
)
_GENERATORS = Path(__file__).parents[1] / "worlds" / "challenges"
# All that is ours in a task's or a bench's folder.
_OURS = (
    "world",
    "world.json",
    "oracle.json",
    "before-after.svg",
    "report.json",
    "runs",
    "instances",
)


@cache
def can_seal() -> bool:
    if not shutil.which("bwrap"):
        return False
    trial = subprocess.run(["bwrap", *_WALLS, "true"], capture_output=True, check=False)
    return trial.returncode == 0


def sealed(command: list[str], home: Home, own: Path) -> list[str]:
    """`own` is the run's folder, which stays in sight."""
    needed = [Path.home(), Path(sys.prefix), *(Path(w) for w in command if w.startswith("/"))]
    hidden = {
        RUNTIME_ROOT,
        home.root,
        *_secrets(home, [path.parent.resolve() / path.name for path in needed]),
    }
    masks = [
        word
        for path in sorted(hidden)
        if path.exists() and hidden.isdisjoint(path.parents)
        for word in (
            ("--tmpfs", str(path)) if path.is_dir() else ("--ro-bind", os.devnull, str(path))
        )
    ]
    bwrap = shutil.which("bwrap") or "bwrap"
    return [
        bwrap,
        *_WALLS,
        *masks,
        "--bind",
        str(own),
        str(own),
        "--chdir",
        str(own / "work"),
        "--",
        *command,
    ]


def _secrets(home: Home, needed: list[Path]) -> Iterator[Path]:
    for path in LIBRARY.resolve(), _GENERATORS.resolve(), *home.known():
        holds_more = any(one.is_relative_to(path) for one in needed)
        yield from (path / name for name in _OURS) if holds_more else [path]
        # A repository's history holds every version of an oracle.
        yield from [
            folder / ".git" for folder in (path, *path.parents) if (folder / ".git").exists()
        ][:1]
