"""Finds the files that an app writes outside its state folder.

In a session such a write fails, and an app's error seldom names the file. So here the app runs in
a sandbox that lets it write anywhere, on a copy of its folder.
"""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from practonaut.base.files import expanded
from practonaut.kinds.web.apps import sandbox
from practonaut.kinds.web.apps.needs import is_in, temporary_folders, user_home
from practonaut.kinds.web.apps.registry import App
from practonaut.kinds.web.apps.state import files_in

_LARGEST_COPY_BYTES = 2**28
_LARGEST_SOURCE_BYTES = 2**18
_MOST_SOURCES = 2_000
_QUOTED_PATH = re.compile(r"""["'=:\s]/*((?:~|\.\.)?/[\w.@/-]+)""")
_REFUSED_PATH = re.compile(r"""(?<=['" ])/[^'"\s:]+""")
_KERNEL = (Path("/proc"), Path("/dev"), Path("/sys"))


@dataclass(frozen=True)
class StrayWrites:
    # A session cannot write these, or they could be the user's real data.
    refused: list[Path]
    # A session can write these, but no store reads them and no fork keeps them.
    temporary: list[Path]


class WritableRoot:
    """The root folder of such a sandbox."""

    def __init__(self, app: App, path: Path) -> None:
        self._app = app
        self.path = path
        self._copy_app_folder()
        for named in islice(self._paths_in_sources(), _MOST_SOURCES):
            with suppress(OSError):
                self._inside(named.parent).mkdir(parents=True, exist_ok=True)
        self._before = self._stamps()

    def stray_writes(self, log: str) -> StrayWrites:
        """Software stays read-only, so a write to it is known only from the app's log."""
        mount_points = {
            *sandbox.sandbox_command(self._app, self.path, seeding=True, writable_root=self.path)
        }
        written = [
            file
            for file, stamp in sorted(self._stamps().items())
            if stamp != self._before.get(file) and str(file) not in mount_points
        ]
        temporary = [file for file in written if self._is_temporary(file)]
        refused = [file for file in written if file not in temporary]
        for line in log.splitlines():
            if "read-only file system" in line.lower():
                refused += map(Path, _REFUSED_PATH.findall(line))
        return StrayWrites(list(dict.fromkeys(refused)), temporary)

    def _is_temporary(self, file: Path) -> bool:
        if file.is_relative_to(self._app.folder):
            return False
        home = user_home()
        if any(file.is_relative_to(home / cache) for cache in (".cache", ".npm")):
            return True
        is_in_temporary_folder = is_in(file, temporary_folders())
        return is_in_temporary_folder and not os.path.lexists(file)

    def _inside(self, path: Path) -> Path:
        return self.path / path.relative_to("/")

    def _stamps(self) -> dict[Path, tuple[int, int]]:
        return {
            "/" / file.relative_to(self.path): (file.lstat().st_size, file.lstat().st_mtime_ns)
            for file in files_in(self.path)
        }

    def _copy_app_folder(self) -> None:
        left_out = {*sandbox.package_folders(self._app.folder), self._app.home.root, self.path}

        def ignored(folder: str, names: list[str]) -> list[str]:
            return [name for name in names if Path(folder, name) in left_out]

        def copy_file(file: str, copy: str) -> None:
            if Path(file).is_file() and Path(file).stat().st_size <= _LARGEST_COPY_BYTES:
                shutil.copy2(file, copy)

        # What we cannot read, the app cannot either.
        with suppress(shutil.Error):
            copy = self._inside(self._app.folder)
            shutil.copytree(self._app.folder, copy, True, ignored, copy_file)

    def _paths_in_sources(self) -> Iterator[Path]:
        """The app finds their folders empty, so that a write there gets as far as the file."""
        for file in islice(files_in(self._inside(self._app.folder)), _MOST_SOURCES):
            if file.is_symlink() or file.stat().st_size > _LARGEST_SOURCE_BYTES:
                continue
            for name in set(_QUOTED_PATH.findall(file.read_text(errors="replace"))):
                path = Path(os.path.realpath(self._app.folder / expanded(name)))
                with suppress(OSError):
                    if path.parent.is_dir() and not is_in(path, _KERNEL):
                        yield path
