"""Works out what an app must be able to read: its own files, and the software that runs them."""

import os
import shlex
import shutil
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from os.path import exists, islink, realpath
from pathlib import Path

from practonaut.base.errors import BadInput
from practonaut.kinds.web.apps.launching import PROGRAMS
from practonaut.kinds.web.apps.placeholders import names_in
from practonaut.kinds.web.apps.registry import App

_SYSTEM = (
    *("/usr", "/etc", "/opt", "/sys", "/nix/store"),
    *("/bin", "/sbin", "/lib", "/lib32", "/lib64"),
)
# Where other programs keep their sockets and their data, and what a sandbox makes by itself.
_NEVER_GUESSED = tuple(map(Path, ("/run", "/var/lib", "/proc", "/dev")))
# Not all of a folder such as ~/.cargo, which also holds the user's logins.
_SOFTWARE_IN_A_PREFIX = ("bin", "lib", "lib64", "libexec", "share", "conf", "pyvenv.cfg")
# The folders on the PATH whose programs need all of the folder above.
_LAUNCHER_FOLDERS = frozenset({"shims", ".bin"})
_SCRIPT_SUFFIXES = frozenset({".py", ".js", ".mjs", ".cjs", ".ts", ".sh", ".rb", ".php", ".jar"})
_CODE_VARIABLES = ("PATH", "PYTHONPATH", "NODE_PATH")


@dataclass(frozen=True)
class Needs:
    """All paths are real ones, with no link in them."""

    # None lies in another.
    shown: list[Path]
    # The app's own files, which are among those shown.
    own: list[Path]
    # The links that lead to what is shown, each with its target.
    links: dict[Path, Path]


def temporary_folders() -> list[Path]:
    """In a sandbox, each starts empty. The user's home is one: only its software is shown."""
    return [Path("/tmp"), Path("/var/tmp"), user_home()]


def user_home() -> Path:
    # The home of a user who has none is the root.
    return Path.home() if Path.home() != Path("/") else Path("/tmp/home")


def is_in(path: Path, folders: Iterable[Path]) -> bool:
    return any(map(path.is_relative_to, folders))


@cache
def needs_of(app: App, *, seeding: bool) -> Needs:
    """The app must be installed. A seed may also read the data that its commands name."""
    links: dict[Path, Path] = {}

    def real(paths: Iterable[Path]) -> set[Path]:
        found = {_real(path, links) for path in paths if exists(path)}
        return {path for path in found if not _is_too_wide(path)}

    guessed = [*_named_code(app), *(_named_by(app, _seeds(app)) if seeding else ())]
    own = real(_declared(app)) | {path for path in real(guessed) if not is_in(path, _NEVER_GUESSED)}
    wanted = own | real([*map(Path, _SYSTEM), app.environment, PROGRAMS, *_software(app)])
    shown = sorted(path for path in wanted if wanted.isdisjoint(path.parents))
    outer_links = {path: target for path, target in links.items() if not is_in(path, shown)}
    return Needs(shown, sorted(path for path in own if own.isdisjoint(path.parents)), outer_links)


def _declared(app: App) -> Iterator[Path]:
    for name in ".", *app.manifest.reads:
        path = app.folder / os.path.expanduser(name)
        if not exists(path):
            raise BadInput(f"{app.name} needs {path}, which is not there.")
        if _is_too_wide(Path(realpath(path))):
            raise BadInput(
                f"{path} would show the app too much. Keep it in a folder of its own, "
                "and list in `reads` only what it needs."
            )
        yield path


def _seeds(app: App) -> list[str]:
    return [*app.manifest.seed, *(one for db in app.manifest.databases for one in db.init)]


def _commands(app: App) -> list[str]:
    manifest = app.manifest
    others = [command for one in manifest.all_processes for command in (one.start, one.ready)]
    others += [store.command for store in manifest.stores]
    return [*_seeds(app), *filter(None, others)]


def _named_by(app: App, commands: list[str]) -> list[Path]:
    """Each argument, as if it were a path."""
    words = (word for command in commands for word in shlex.split(command)[1:])
    return [app.folder / word for word in words if not names_in(word)]


def _named_code(app: App) -> Iterator[Path]:
    """Scripts with the folders that they are in, static files, and folders of modules."""
    for path in _named_by(app, _commands(app)):
        if path.suffix in _SCRIPT_SUFFIXES:
            yield from (path, path.parent)
    for process in app.manifest.all_processes:
        variables = app.manifest.env | process.env
        folders = [one for name in _CODE_VARIABLES for one in variables.get(name, "").split(":")]
        yield from (app.folder / folder for folder in filter(None, [process.static, *folders]))


def _software(app: App) -> Iterator[Path]:
    """What is on the PATH, and wherever the app's programs and their interpreters really are."""
    programs = [Path(sys.executable)]
    for command in *_commands(app), "python3", "node":
        name = shlex.split(command)[0].replace("{env}", str(app.environment))
        if found := shutil.which(app.folder / name if "/" in name else name, path=app.search_path):
            programs += [Path(found), Path(found).with_name("python3")]
    folders = [*map(Path, app.search_path.split(os.pathsep))]
    folders += [step.parent for program in programs for step in _link_chain(program)]
    for folder in dict.fromkeys(folders):
        yield from _needed_by_programs_in(folder)


def _link_chain(path: Path) -> Iterator[Path]:
    if exists(path):
        yield path
        if islink(path):
            yield from _link_chain(Path(realpath(path.parent)) / path.readlink())


def _needed_by_programs_in(folder: Path) -> list[Path]:
    prefix = folder.parent
    if folder.name in _LAUNCHER_FOLDERS:
        return [prefix, folder]
    if folder.name != "bin" or _is_too_wide(prefix):
        return [folder]
    # ~/.local/share is where programs keep the user's data.
    parts = ("bin", "lib") if prefix.name == ".local" else _SOFTWARE_IN_A_PREFIX
    return [prefix / part for part in parts]


def _is_too_wide(folder: Path) -> bool:
    """Whether showing it would show all of the user's files, or other programs' sockets."""
    wide = (*temporary_folders(), Path(realpath(user_home())), Path("/run"))
    return any(path.is_relative_to(folder) for path in wide)


def _real(path: Path, links: dict[Path, Path]) -> Path:
    """Notes each link on the way to it, which the app must find too."""
    real = Path("/")
    for part in path.parts[1:]:
        real = real.parent if part == ".." else real / part
        if islink(real):
            links[real] = real.readlink()
            real = _real(real.parent / links[real], links)
    return real
