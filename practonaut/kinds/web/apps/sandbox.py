"""What an app's commands see under bubblewrap: software to read, and their state to write.

Nothing else is mounted. A read-only view of the whole machine would not do, because a program can
connect to a Unix socket on a read-only mount, such as that of the user's real database.
"""

import os
import shlex
import shutil
import stat
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from os.path import exists, isdir, islink, realpath
from pathlib import Path

from practonaut.base.errors import BadInput
from practonaut.kinds.web.apps.launching import PROGRAMS
from practonaut.kinds.web.apps.registry import App

# The same in the seed and in every session, so an app may store the path.
STATE = Path("/state")
# Without its capabilities, even root cannot change a mount.
_ISOLATION = (
    *("--unshare-net", "--unshare-pid", "--unshare-ipc"),
    *("--cap-drop", "ALL", "--die-with-parent"),
)
_KERNEL = ("--proc", "/proc", "--dev", "/dev")
# PostgreSQL and others refuse to run as root.
_AS_NOBODY = ("--unshare-user", "--uid", "65534", "--gid", "65534")
_SYSTEM = ("/usr", "/etc", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/sys", "/nix/store")
# Of a folder such as ~/.cargo, which also holds the user's logins.
_SOFTWARE_IN_A_PREFIX = ("bin", "lib", "lib64", "libexec", "share", "conf", "pyvenv.cfg")
# The folders on the PATH whose programs need all of the folder above.
_LAUNCHER_FOLDERS = frozenset({"shims", ".bin"})
_PACKAGE_FOLDERS = frozenset({"node_modules", "site-packages", ".git", "__pycache__"})
_SOCKET_TABLE_COLUMNS = 8


@cache
def _bubblewrap() -> tuple[str, ...]:
    """The start of a command that works on this machine, or nothing."""
    if program := shutil.which("bwrap") or shutil.which("bwrap", path=os.defpath):
        for user in (_AS_NOBODY, ()) if os.geteuid() == 0 else ((),):
            command = (program, *_ISOLATION, *user)
            trial = [*command, "--ro-bind", "/", "/", *_KERNEL, "true"]
            if subprocess.run(trial, capture_output=True, check=False).returncode == 0:
                return command
    return ()


def can_isolate() -> bool:
    """If not, an app runs with the user's files and network, and any local program can call it."""
    return bool(_bubblewrap())


def temporary_folders() -> list[Path]:
    """Each starts empty and is not kept. The user's home is one: only its software is shown."""
    return [Path("/tmp"), Path("/var/tmp"), user_home()]


def user_home() -> Path:
    # The home of a user who has none is the root.
    return Path.home() if Path.home() != Path("/") else Path("/tmp/home")


def sandbox_command(app: App, state: Path, writable_root: Path | None = None) -> list[str]:
    """What goes before a command, or nothing where bubblewrap does not work.

    `writable_root` takes the place of the sandbox's read-only root, and holds a copy of the app's
    folder. So what the app writes outside its state can be found there afterwards.
    """
    if not can_isolate():
        return []
    shown, links = _software(app)
    mounts: list[tuple[str, *tuple[Path, ...]]] = []
    if writable_root:
        mounts += [("--bind", writable_root, Path("/"))]
        mounts += [("--dir", path) for path in temporary_folders()]
        mounts += [("--ro-bind", path, path) for path in shown if path != app.folder]
        mounts += [("--bind", writable_root / app.folder.relative_to("/"), app.folder)]
        mounts += [("--ro-bind", path, path) for path in package_folders(app.folder)]
    else:
        mounts += [("--tmpfs", path) for path in temporary_folders()]
        mounts += [("--ro-bind", path, path) for path in shown]
    mounts += [("--symlink", target, path) for path, target in links.items()]
    mounts += [("--tmpfs", path) for path in _private_folders(app) if _is_in(path, shown)]
    for name in app.manifest.scratch:
        # Bubblewrap cannot make a mount point in a read-only folder.
        (app.folder / name).mkdir(parents=True, exist_ok=True)
        mounts += [("--tmpfs", Path(realpath(app.folder / name)))]
    sockets = {*_listening_sockets(), *_folder_listing(app.folder)[0]}
    hidden = [path for path in sockets if _is_in(path, shown) and _is_socket(path)]
    mounts += [("--ro-bind", Path(os.devnull), path) for path in hidden]
    mounts += [("--bind", state, STATE)]
    # A folder is mounted before what is in it.
    mounts.sort(key=lambda mount: len(Path(mount[-1]).parts))
    return [
        *_bubblewrap(),
        *(str(word) for mount in mounts for word in mount),
        *_KERNEL,
        *(() if writable_root else ("--remount-ro", "/")),
        *("--chdir", str(app.folder), "--"),
    ]


def package_folders(folder: Path) -> list[Path]:
    """The folders within it that hold other people's code."""
    return [path for path in _folder_listing(folder)[1] if isdir(path)]


def _is_too_wide(folder: Path) -> bool:
    """Whether showing it would show all of the user's files, or other programs' sockets."""
    wide = (*temporary_folders(), Path(realpath(user_home())), Path("/run"), STATE)
    return any(path.is_relative_to(folder) for path in wide)


@cache
def _software(app: App) -> tuple[list[Path], dict[Path, Path]]:
    """The real paths to show, and the links that lead to them. The app must be installed."""
    python = Path(sys.executable)
    wanted = [*map(Path, _SYSTEM), *_named_paths(app), app.environment, PROGRAMS]
    folders = [*map(Path, app.search_path.split(os.pathsep)), python.parent]
    for program in python, *_programs(app):
        folders += [step.parent for step in _link_chain(program)]
    for folder in dict.fromkeys(folders):
        wanted += _needed_by_programs_in(folder)
    links: dict[Path, Path] = {}
    real = {_real(path, links) for path in wanted if exists(path)}
    real = {path for path in real if not _is_too_wide(path)}
    shown = sorted(path for path in real if real.isdisjoint(path.parents))
    return shown, {path: target for path, target in links.items() if not _is_in(path, shown)}


def _named_paths(app: App) -> Iterator[Path]:
    for name in ".", *app.manifest.reads:
        path = app.folder / Path(name).expanduser()
        if not exists(path):
            raise BadInput(f"{app.name} needs {path}, which is not there.")
        if _is_too_wide(Path(realpath(path))):
            raise BadInput(
                f"{path} would show the app too much. Keep it in a folder of its own, "
                "and list in `reads` only what it needs."
            )
        yield path


def _programs(app: App) -> Iterator[Path]:
    """Those that the manifest's commands name, and the interpreters that scripts tend to."""
    manifest = app.manifest
    processes = (manifest.page_process, *manifest.databases, *manifest.processes)
    commands = [*manifest.seed, *(process.start for process in processes), "python3", "node"]
    for command in filter(None, commands):
        name = shlex.split(command)[0].replace("{env}", str(app.environment))
        if found := shutil.which(app.folder / name if "/" in name else name, path=app.search_path):
            yield Path(found)
            yield Path(found).with_name("python3")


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


def _real(path: Path, links: dict[Path, Path]) -> Path:
    """Notes each link on the way to it, which the app must find too."""
    real = Path("/")
    for part in path.parts[1:]:
        real = real.parent if part == ".." else real / part
        if islink(real):
            links[real] = real.readlink()
            real = _real(real.parent / links[real], links)
    return real


def _private_folders(app: App) -> list[Path]:
    """The home, and the folders of tasks and benches, whose answers an app must not serve."""
    folders = {path for path in (app.home.root, *app.home.known()) if isdir(path)}
    needed = [Path(realpath(path)) for path in (*_named_paths(app), app.environment)]
    folders -= {folder for path in needed for folder in (path, *path.parents)}
    return [path for path in folders if folders.isdisjoint(path.parents)]


def _listening_sockets() -> Iterator[Path]:
    with suppress(OSError):
        for line in Path("/proc/net/unix").read_text(errors="surrogateescape").splitlines():
            path = line.split(maxsplit=_SOCKET_TABLE_COLUMNS - 1)[-1]
            if path.startswith("/"):
                yield Path(realpath(path))


@cache
def _folder_listing(folder: Path) -> tuple[list[Path], list[Path]]:
    """The sockets and the package folders in it. A container's sockets are not in our table."""
    sockets: list[Path] = []
    packages: list[Path] = []
    for parent, folders, files in os.walk(folder):
        packages += [Path(parent, name) for name in _PACKAGE_FOLDERS.intersection(folders)]
        folders[:] = [name for name in folders if name not in _PACKAGE_FOLDERS]
        sockets += [path for name in files if _is_socket(path := Path(parent, name))]
    return sockets, packages


def _is_socket(path: Path) -> bool:
    with suppress(OSError):
        return stat.S_ISSOCK(path.lstat().st_mode)
    return False


def _is_in(path: Path, folders: Iterable[Path]) -> bool:
    return any(map(path.is_relative_to, folders))
