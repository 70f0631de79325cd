"""What an app's commands see under bubblewrap: software to read, and their state to write.

Nothing else is mounted. A read-only view of the whole machine would not do, because a program can
connect to a Unix socket on a read-only mount, such as that of the user's real database.
"""

import os
import shutil
import stat
import subprocess
from contextlib import suppress
from functools import cache
from os.path import isdir, realpath
from pathlib import Path

from practonaut.kinds.web.apps.needs import Needs, is_in, needs_of, temporary_folders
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
_PACKAGE_FOLDERS = frozenset({"node_modules", "site-packages", ".git", "__pycache__"})
_SOCKET_TABLE_COLUMNS = 8

# An option of bubblewrap, with the place that it mounts on last.
_Mount = tuple[str, *tuple[Path, ...]]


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


def sandbox_command(
    app: App, state: Path, *, seeding: bool = False, writable_root: Path | None = None
) -> list[str]:
    """What goes before a command, or nothing where bubblewrap does not work.

    `writable_root` takes the place of the sandbox's read-only root, and holds a copy of the app's
    folder. So what the app writes outside its state can be found there afterwards.
    """
    if not can_isolate():
        return []
    needs = needs_of(app, seeding=seeding)
    mounts: list[_Mount] = [("--ro-bind", path, path) for path in needs.shown]
    if writable_root:
        mounts += [("--bind", writable_root, Path("/"))]
        mounts += [("--dir", path) for path in temporary_folders()]
        mounts += [("--bind", writable_root / app.folder.relative_to("/"), app.folder)]
        mounts += [("--ro-bind", path, path) for path in package_folders(app.folder)]
    else:
        mounts += [("--tmpfs", path) for path in temporary_folders()]
    mounts += [("--symlink", target, path) for path, target in needs.links.items()]
    mounts += [("--tmpfs", path) for path in _private_folders(app, needs)]
    mounts += [("--ro-bind", Path(os.devnull), path) for path in _sockets_in(needs)]
    for name in app.manifest.scratch:
        # Bubblewrap cannot make a mount point in a read-only folder.
        (app.folder / name).mkdir(parents=True, exist_ok=True)
        mounts += [("--tmpfs", Path(realpath(app.folder / name)))]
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


def _private_folders(app: App, needs: Needs) -> list[Path]:
    """The home, and the folders of tasks and benches, whose answers an app must not serve."""
    known = (app.home.root, *app.home.known())
    folders = {path for path in known if is_in(path, needs.shown) and isdir(path)}
    needed = (app.folder, app.environment, *needs.own)
    folders -= {folder for path in needed for folder in (path, *path.parents)}
    return [path for path in folders if folders.isdisjoint(path.parents)]


def _sockets_in(needs: Needs) -> list[Path]:
    sockets = {found for path in needs.own for found in (path, *_folder_listing(path)[0])}
    with suppress(OSError):
        lines = Path("/proc/net/unix").read_text(errors="surrogateescape").splitlines()
        names = {line.split(maxsplit=_SOCKET_TABLE_COLUMNS - 1)[-1] for line in lines}
        sockets |= {Path(realpath(name)) for name in names if name.startswith("/")}
    return [path for path in sockets if is_in(path, needs.shown) and _is_socket(path)]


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
