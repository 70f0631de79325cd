"""Reads from an agent's errors what it missed under the seal."""

import re
import shutil
from collections.abc import Iterator
from os.path import exists
from pathlib import Path

from practonaut.bench.seal.answers import is_answer
from practonaut.bench.seal.needs import Needs, is_too_wide
from practonaut.bench.seal.view import View
from practonaut.runtime.home import RUNTIME_ROOT

_NOT_FOUND = re.compile(
    r"No such file|not found|ENOENT|No module named|cannot (find|open)|does not exist", re.I
)
_PATH = re.compile(r"""['"`](/[^'"`]+)['"`]|(?<![\w/.])(/[^\s'"`:,;()]+)""")
_MODULE = re.compile(r"No module named '?(\w+)|Cannot find module '\./([^']+)")
_PROGRAM = re.compile(r"([\w.-]+): (?:command )?not found")
_NEVER_SHARED = (Path("/proc"), Path("/dev"), RUNTIME_ROOT)


def missed_path(errors: str, needs: Needs, view: View) -> Path | None:
    """A path that the agent did not find, and that is there outside the seal."""
    for line in reversed(errors.splitlines()):
        for path in _paths_in(line, needs) if _NOT_FOUND.search(line) else ():
            if not exists(path) or any(map(path.is_relative_to, _NEVER_SHARED)):
                continue
            if not view.shows(real := path.resolve()) and not is_too_wide(real):
                return real
    return None


def hint_for(errors: str, missed: Path | None) -> str:
    if missed and is_answer(missed):
        return (
            f"The seal hides {missed}, which could hold an answer. "
            "If it holds none, add --share FILE to show it."
        )
    if missed:
        return f"The seal does not show {missed}. If the agent needs it, add --share {missed}."
    if "Read-only file system" in errors or "EROFS" in errors:
        return "Under the seal it can write only to its working folder, its home and /tmp."
    if _NOT_FOUND.search(errors):
        return "If it misses one of your files under the seal, add --share PATH."
    return ""


def _paths_in(line: str, needs: Needs) -> Iterator[Path]:
    for quoted, bare in _PATH.findall(line):
        yield Path(quoted or bare)
    for of_python, of_node in _MODULE.findall(line):
        name = of_python or of_node
        for named in needs.paths:
            if named.suffix:
                yield from (named.parent / f"{name}{named.suffix}", named.parent / name)
    yield from map(Path, filter(None, map(shutil.which, _PROGRAM.findall(line))))
