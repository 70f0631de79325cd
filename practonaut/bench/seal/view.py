"""The files that a sealed agent sees.

A mount would show whatever is later put into a folder, such as another bench. So the user's folders
are copied once for a bench, without the answers, and by hard links where that is possible.
"""

import fcntl
import os
import shutil
import weakref
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import takewhile
from os.path import exists, isdir, isfile, islink
from pathlib import Path
from tempfile import mkdtemp

from practonaut.base.errors import Unavailable
from practonaut.bench.seal.answers import IN_THE_PACKAGE, is_answer
from practonaut.bench.seal.listing import Listing, is_large, listing_of
from practonaut.bench.seal.needs import Needs, is_too_wide
from practonaut.runtime.home import RUNTIME_ROOT, Home

# Not all of /usr: in containers, projects are often kept there.
_SYSTEM = (
    *(
        f"{prefix}/{part}"
        for prefix in ("", "/usr", "/usr/local")
        for part in ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share", "etc")
    ),
    *("/etc/resolv.conf", "/sys", "/usr/local/cuda", "/nix/store", "/run/current-system"),
)
# The seal makes its own.
_KERNEL = (Path("/proc"), Path("/dev"))
# Where Practonaut may be installed: in a folder of packages, a prefix's lib, or among the versions
# of pyenv or asdf.
_INSTALLS = (
    "practonaut",
    *(f"{lib}python*/*-packages/practonaut" for lib in ("", "*/lib/", "python/*/lib/")),
)


class View:
    """The sandbox's file system: installed software as it is, and a copy of the user's files."""

    def __init__(self, needs: Needs, shared: Collection[Path], home: Home) -> None:
        """A file that is `shared` by its own name is shown even if it looks like an answer."""
        self._home = home
        self._copy = self._new_folder()
        self._links: dict[Path, Path] = {}
        self.user_home = self._real(Path.home())
        # What is mounted as it is, and what is mounted from the copy.
        self._whole: set[Path] = set()
        self._copied: set[Path] = set()
        # The large folders among the former, each with the time of its last change.
        self._watched: dict[str, int] = {}
        self._listed: set[Path] = set()
        self._installed_answers: set[Path] = set()
        for path in self._existing([*map(Path, _SYSTEM), *needs.runtimes]):
            if not is_too_wide(path):
                self._mount(path)
        if Path.cwd() not in self._whole and self._is_whole(Path.cwd()):
            # A project within the system's folders is looked through for each run.
            self._watched[str(Path.cwd())] = 0
        shared = self._existing(shared)
        wanted = self._existing([*needs.paths, *shared])
        paths = [path for path in wanted if not _is_in(path, (home.root, RUNTIME_ROOT))]
        # A folder that is ours may hold the agent too, as after `bench --out .`.
        holding = {folder for path in paths for folder in (path, *path.parents)}
        private = {*home.known()} - holding | {self.user_home, home.root, RUNTIME_ROOT}
        self._hidden = {*map(str, private)}
        try:
            for path in paths:
                if path in shared and not (isfile(path) or isdir(path)):
                    # Such as the socket of a local model's server.
                    self._mount(path)
                elif path in shared or not (is_answer(path) or is_too_wide(path)):
                    self._show(path)
            for mounted in *self._whole, self.user_home:
                self._make_mount_point(mounted)
        except OSError as error:
            raise Unavailable(f"The agent's files cannot be copied for the seal: {error}") from None

    def mounts(self) -> Iterator[tuple[str, Path, Path]]:
        """Each as bubblewrap's option, the source and the place."""
        for path in self._whole:
            yield "--ro-bind", path, path
        for path in self._copied:
            yield "--ro-bind", self._in_copy(path), path
        for path, target in self._links.items():
            if not self._is_whole(path) and self._copied.isdisjoint(path.parents):
                yield "--symlink", target, path

    def answers_in_mounts(self) -> set[Path]:
        """Those that are now in the folders that could not be copied, and must be mounted over."""
        mounts = tuple(f"{path}/" for path in self._whole)
        ours = (*self._home.known(), self._home.root)
        found = {path for path in ours if str(path).startswith(mounts) and self._is_whole(path)}
        found -= {folder for path in self._copied for folder in (path, *path.parents)}
        for folder, changed in self._watched.items():
            with suppress(OSError):
                if os.stat(folder).st_mtime_ns != changed:
                    listing = listing_of(Path(folder), self._hidden, done=self._watched)
                    found.update(path for one in listing.walk() for path in one.hidden)
        found |= self._installed_answers
        return {path for path in found if found.isdisjoint(path.parents)}

    def shows(self, path: Path) -> bool:
        return self._is_whole(path) or os.path.lexists(self._in_copy(path))

    def _new_folder(self) -> Path:
        """Each bench holds a shared lock, so one that is alone can clear up after killed ones."""
        views = self._home.folder("views")
        lock = os.open(views, os.O_RDONLY)
        with suppress(OSError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            for left in views.iterdir():
                shutil.rmtree(left)
        fcntl.flock(lock, fcntl.LOCK_SH)
        folder = Path(mkdtemp(dir=views))
        weakref.finalize(self, os.close, lock)
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return folder

    def _existing(self, paths: Iterable[Path]) -> list[Path]:
        """Their real paths, each folder before what is in it."""
        absolute = (path for path in paths if path.is_absolute() and exists(path))
        return sorted({self._real(path) for path in absolute if not _is_in(path, _KERNEL)})

    def _real(self, path: Path) -> Path:
        """Notes each link on the way to it, which the agent must find too."""
        real = Path("/")
        for part in path.parts[1:]:
            real = real.parent if part == ".." else real / part
            if islink(real):
                self._links[real] = real.readlink()
                real = self._real(real.parent / real.readlink())
        return real

    def _is_whole(self, path: Path) -> bool:
        for folder in path, *path.parents:
            if folder in self._whole:
                return True
            if folder == self.user_home:
                break
        return False

    def _mount(self, path: Path) -> None:
        if not self._is_whole(path):
            self._whole.add(path)
        self._note_installs(path)

    def _note_installs(self, folder: Path) -> None:
        for pattern in _INSTALLS:
            for package in folder.glob(pattern):
                answers = (
                    path for place in IN_THE_PACKAGE for path in package.resolve().glob(place)
                )
                self._installed_answers |= {
                    path for path in answers if isdir(path) and path.is_relative_to(folder)
                }

    def _show(self, path: Path) -> None:
        if path in self._listed or self._is_whole(path) or _is_in(path, _KERNEL):
            return
        if isdir(path):
            self._copy_folder(listing_of(path, self._hidden))
        elif not isfile(path):
            return
        elif not exists(self._in_copy(path)):
            self._in_copy(path.parent).mkdir(parents=True, exist_ok=True)
            self._copy_file(str(path), path.stat().st_size)
        above = takewhile(lambda folder: folder != self.user_home, path.parents)
        if path not in self._whole and self._copied.isdisjoint(above):
            self._copied.add(path)

    def _copy_folder(self, listing: Listing) -> None:
        self._listed.add(listing.path)
        copy = self._in_copy(listing.path)
        copy.mkdir(parents=True, exist_ok=True)
        for name, size in listing.files.items():
            self._copy_file(f"{listing.path}/{name}", size)
        for name in listing.links:
            with suppress(FileNotFoundError):
                (copy / name).symlink_to((listing.path / name).readlink())
        for packages in listing.packages:
            self._mount(packages)
        for inner in listing.folders:
            if self._is_whole(inner.path):
                continue
            if not inner.is_mounted:
                self._copy_folder(inner)
                continue
            self._whole.add(inner.path)
            for one in inner.walk():
                self._watched[str(one.path)] = one.changed
                for packages in one.packages:
                    self._note_installs(packages)

    def _copy_file(self, file: str, size: int) -> None:
        copy = f"{self._copy}{file}"
        try:
            os.link(file, copy)
        except FileNotFoundError:
            return
        except OSError:
            # It is on another file system, or another user's.
            if is_large(size):
                self._whole.add(Path(file))
            else:
                shutil.copy2(file, copy)

    def _make_mount_point(self, path: Path) -> None:
        """Bubblewrap cannot make one in a read-only folder."""
        copy = self._in_copy(path)
        if self._copied.isdisjoint(path.parents) or exists(copy):
            return
        copy.parent.mkdir(parents=True, exist_ok=True)
        if isdir(path):
            copy.mkdir()
        else:
            copy.touch()

    def _in_copy(self, path: Path) -> Path:
        return self._copy / path.relative_to("/")


def _is_in(path: Path, folders: Iterable[Path]) -> bool:
    return any(map(path.is_relative_to, folders))
