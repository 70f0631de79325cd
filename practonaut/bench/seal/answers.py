"""Recognises the files and folders that could give an answer away, wherever they were moved."""

import codecs
import os
import re
from pathlib import Path

from practonaut.kinds import KINDS

# Patterns within Practonaut's package: the library, the seeds of the shipped apps, and the
# generators of the families, at their place today and in version 0.1.0.
IN_THE_PACKAGE = ("tasks", "kinds/*/shipped", "kinds/*/families", "worlds/challenges")

_HISTORIES = frozenset({".git", ".hg", ".jj", ".svn"})
_IN_A_CHECKOUT = frozenset({"tasks", "tests", "docs"})
_WHEEL = re.compile(r"practonaut-.*\.whl", re.I | re.S)
_ARCHIVE = re.compile(r".*\.(zip|7z|tar|tgz|tar\.\w+|bundle)", re.I | re.S)
_HEAD_BYTES = 8192
# Those of a task's and a report's files. They go by a file's first character, so that a program
# which merely mentions a format is not taken for it.
_SIGNATURES = {
    b"{": re.compile(
        rb'"(near_misses|checker_version)"\s*:'
        rb'|\A\{"tool":"[^"]*","arguments":"'
        rb'|\A\{"practonaut_run"\s*:'
        rb'|"schema_version"\s*:\s*"ATIF'
        rb'|"format"\s*:\s*\d.*?"(reference|conditions|isolation|history|info|turns)"\s*:',
        re.S,
    ),
    b"<": re.compile('· Practonaut</title>|<testsuite [^>]*name="practonaut"'.encode()),
}
_BEFORE_THE_TEXT = codecs.BOM_UTF8 + codecs.BOM_UTF16 + b" \t\r\n"


def is_answer(path: Path) -> bool:
    """Whether it is a file that could hold an answer, or lies in a folder of nothing else."""
    return any(map(holds_only_answers, (path, *path.parents))) or (
        os.path.isfile(path) and is_answer_file(str(path))
    )


def is_answer_file(path: str) -> bool:
    """Whether it is an app's, a task's or a report's file, or cannot be read to tell."""
    name = path.rpartition("/")[2]
    if name in _HISTORIES or _WHEEL.fullmatch(name):
        return True
    try:
        with open(path, "rb", buffering=0) as file:
            # Without its zero bytes, the markup of a UTF-16 file reads as ASCII.
            head = file.read(_HEAD_BYTES).replace(b"\0", b"").lstrip(_BEFORE_THE_TEXT)
            if any(kind.tasks.could_show_an_answer(name, head, file) for kind in KINDS):
                return True
    except OSError:
        return True
    signature = _SIGNATURES.get(head[:1])
    return bool(signature and signature.search(head))


def is_archive(name: str) -> bool:
    """It may hold anything, and looking would take too long."""
    return bool(_ARCHIVE.fullmatch(name))


def holds_only_answers(folder: Path) -> bool:
    match folder.name:
        case "world":
            return _has(folder, "world.json")
        case "runs" | "instances" | "starts":
            return _is_bench(folder.parent)
        case "tasks":
            return _is_package(folder.parent) or _is_checkout(folder.parent)
        case "families" | "shipped":
            return _is_package(folder.parent.parent.parent)
        # Where version 0.1.0 keeps its families, a copy of which may lie in the agent's folder.
        case "challenges":
            return _is_package(folder.parent.parent)
    is_home = _has(folder, "sessions.db", "token")
    is_run = _has(folder, "run.json", "agent.stdout")
    is_frozen_seed = _has(folder, "state", "start.json")
    return folder.name in _HISTORIES or is_home or is_run or is_frozen_seed


def is_ours(folder: Path) -> bool:
    """Also a folder that may hold an agent beside the answers, and is shown only for that agent."""
    return (
        holds_only_answers(folder)
        or _has(folder, "world/world.json")
        or _is_bench(folder)
        or (folder.name in _IN_A_CHECKOUT and _is_checkout(folder.parent))
    )


def _is_bench(folder: Path) -> bool:
    return _has(folder, "instances") and any(folder.glob("instances/*/world"))


def _is_package(folder: Path) -> bool:
    return folder.name == "practonaut" and _has(folder, "worlds")


def _is_checkout(folder: Path) -> bool:
    return _is_package(folder / "practonaut")


def _has(folder: Path, *names: str) -> bool:
    return all(os.path.lexists(f"{folder}/{name}") for name in names)
