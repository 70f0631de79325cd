"""Knows the files that could give an answer away by what they are, wherever they were moved.

Nothing tells a goal from another drawing once it was copied and saved again, so all drawings count.
"""

import codecs
import os
import re
from pathlib import Path

# Within Practonaut's package: the library, and the generators of the families.
IN_THE_PACKAGE = ("tasks", "kinds/diagram/families")

_HISTORIES = frozenset({".git", ".hg", ".jj", ".svn"})
_IN_A_CHECKOUT = frozenset({"tasks", "tests", "docs"})
_NAME = re.compile(
    r".*\.(excalidraw|bpmn)(\.(json|md|svg|png|xml|gz|bak))?|before-after\.svg|practonaut-.*\.whl",
    re.I | re.S,
)
_ARCHIVE = re.compile(r".*\.(zip|7z|tar|tgz|tar\.\w+|bundle)", re.I | re.S)
_HEAD_BYTES = 8192
# By a file's first character, so that a program which merely mentions a format is not taken for it.
_MARKS = {
    b"{": re.compile(
        rb'"type"\s*:\s*"excalidraw|"(versionNonce|boundElements|near_misses|checker_version)"\s*:'
        rb'|"schema_version"\s*:\s*"ATIF'
        rb'|"format"\s*:\s*\d.*?"(reference|conditions|isolation|history|info)"\s*:',
        re.S,
    ),
    b"[": re.compile(rb'"(versionNonce|boundElements)"\s*:'),
    b"<": re.compile(
        "spec/BPMN/20100524/MODEL|svg-source:excalidraw|· Practonaut</title>".encode()
    ),
    b"-": re.compile(rb"^excalidraw-plugin:", re.M),
}
_PNG = b"\x89PNG"
# Excalidraw puts a picture's scene, as JSON, just before a checksum and the closing chunk.
_PNG_WITH_A_SCENE = re.compile(rb'"\}.{4}\0{4}IEND.{4}\Z', re.S)
_TAIL_BYTES = 18


def is_answer(path: Path) -> bool:
    """Whether it is a file that could hold an answer, or lies in a folder of nothing else."""
    return any(map(holds_only_answers, (path, *path.parents))) or (
        os.path.isfile(path) and is_answer_file(str(path))
    )


def is_answer_file(path: str) -> bool:
    """A drawing, a task's file, or a report's. So is a file that cannot be read to tell."""
    name = path.rpartition("/")[2]
    if name in _HISTORIES or _NAME.fullmatch(name):
        return True
    try:
        with open(path, "rb", buffering=0) as file:
            head = file.read(_HEAD_BYTES)
            if head.startswith(_PNG):
                file.seek(-_TAIL_BYTES, os.SEEK_END)
                return bool(_PNG_WITH_A_SCENE.match(file.read()))
    except OSError:
        return True
    # Without its zero bytes, the markup of a UTF-16 file reads as ASCII.
    text = head.replace(b"\0", b"").lstrip(codecs.BOM_UTF8 + codecs.BOM_UTF16 + b" \t\r\n")
    return text[:1] in _MARKS and bool(_MARKS[text[:1]].search(text))


def is_archive(name: str) -> bool:
    """It may hold anything, and looking would take too long."""
    return bool(_ARCHIVE.fullmatch(name))


def holds_only_answers(folder: Path) -> bool:
    match folder.name:
        case "world":
            return _has(folder, "world.json")
        case "runs" | "instances":
            return _is_bench(folder.parent)
        case "tasks":
            return _is_package(folder.parent) or _is_checkout(folder.parent)
        case "families":
            return _is_package(folder.parent.parent.parent)
        # Where version 0.1.0 keeps its families, a copy of which may lie in the agent's folder.
        case "challenges":
            return _is_package(folder.parent.parent)
    return folder.name in _HISTORIES or _has(folder, "sessions.db", "token")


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
