"""Replaces an app's state while its server runs."""

import os
import shutil
import sqlite3
from collections.abc import Set
from contextlib import closing
from pathlib import Path

from practonaut.kinds.web.apps.manifest import Manifest
from practonaut.kinds.web.apps.state import require_stores_inside
from practonaut.kinds.web.live.folders import remove_tree
from practonaut.kinds.web.rows.stores import SQLITE_SUFFIXES


def swap_state(manifest: Manifest, source: Path, state: Path) -> None:
    """Makes `state` hold what `source` does. Files that are alike are left untouched."""
    require_stores_inside(manifest, state)
    declared = (store.sqlite_file for store in manifest.stores if store.sqlite_file)
    databases = [file for file in declared if (source / file).exists() and (state / file).exists()]
    in_use = {Path(f"{state / file}{suffix}") for file in databases for suffix in SQLITE_SUFFIXES}
    _mirror(source, state, in_use)
    for file in databases:
        _restore_database(source / file, state / file)


def _restore_database(source: Path, target: Path) -> None:
    """Through SQLite, so that the server's open connections notice, and drop their caches."""
    with (
        closing(sqlite3.connect(f"{source.absolute().as_uri()}?mode=ro", uri=True)) as reading,
        closing(sqlite3.connect(target)) as writing,
    ):
        writing.execute("PRAGMA synchronous=OFF")
        reading.backup(writing, progress=_give_up_if_locked)


def _give_up_if_locked(status: int, remaining: int, total: int) -> None:
    """A backup would otherwise wait for good."""
    if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        raise sqlite3.OperationalError("The database is locked.")


def _mirror(source: Path, target: Path, skipped: Set[Path]) -> None:
    wanted = {entry.name: entry for entry in os.scandir(source)}
    for entry in list(os.scandir(target)):
        path = Path(entry.path)
        if path in skipped or (entry.name in wanted and _is_alike(wanted[entry.name], entry)):
            continue
        if entry.is_dir(follow_symlinks=False):
            remove_tree(path)
        elif entry.is_file() or entry.is_symlink():
            path.unlink()
    for name, entry in wanted.items():
        path = target / name
        if entry.is_dir(follow_symlinks=False):
            path.mkdir(exist_ok=True)
            _mirror(Path(entry.path), path, skipped)
        elif path not in skipped and not os.path.lexists(path):
            shutil.copy2(entry.path, path, follow_symlinks=False)


def _is_alike(one: os.DirEntry[str], other: os.DirEntry[str]) -> bool:
    if one.is_dir(follow_symlinks=False):
        return other.is_dir(follow_symlinks=False)
    if one.is_symlink() or other.is_symlink():
        return False
    return _stamp(one) == _stamp(other)


def _stamp(entry: os.DirEntry[str]) -> tuple[int, int, int]:
    found = entry.stat()
    return found.st_size, found.st_mtime_ns, found.st_mode
