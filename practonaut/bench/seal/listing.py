"""Looks through a folder that an agent is to see, and sorts what is in it."""

import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from practonaut.bench.seal.answers import is_answer_file, is_archive, is_ours

# Installed packages are shown as they are.
PACKAGE_FOLDERS = frozenset({"site-packages", "dist-packages", "node_modules"})

# The work of showing something, in small files copied.
_BYTES_OF_A_SMALL_FILE = 2**16
_WORK_OF_A_MOUNT = 100
_MOST_WORK = 5_000


@dataclass
class Listing:
    """A folder's content, sorted into what is shown and what is hidden."""

    path: Path
    changed: int = 0
    # Each file's name and size.
    files: dict[str, int] = field(default_factory=dict)
    links: list[str] = field(default_factory=list)
    folders: list["Listing"] = field(default_factory=list)
    packages: list[Path] = field(default_factory=list)
    hidden: list[Path] = field(default_factory=list)
    # Of all that is below it too.
    hides_nothing: bool = True
    work: int = 1

    @property
    def is_mounted(self) -> bool:
        """It is too large to copy, and can be shown whole."""
        return self.hides_nothing and self.work > _MOST_WORK

    def walk(self) -> Iterator["Listing"]:
        yield self
        for folder in self.folders:
            yield from folder.walk()


def is_large(size: int) -> bool:
    """Whether mounting a file is less work than copying it."""
    return size > _WORK_OF_A_MOUNT * _BYTES_OF_A_SMALL_FILE


def listing_of(folder: Path, hidden: Collection[str], done: Collection[str] = ()) -> Listing:
    """`hidden` are paths to hide whatever they hold. Folders that are `done` are left out."""
    listing = Listing(folder)
    try:
        listing.changed = folder.stat().st_mtime_ns
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.path not in done:
                    _add(entry, listing, hidden, done)
    except OSError:
        listing.hides_nothing = False
    listing.hides_nothing &= not listing.hidden
    return listing


def _add(
    entry: os.DirEntry[str], listing: Listing, hidden: Collection[str], done: Collection[str]
) -> None:
    if entry.is_symlink():
        listing.links.append(entry.name)
    elif entry.path in hidden or not _is_safe(entry):
        listing.hidden.append(Path(entry.path))
    elif entry.is_file():
        size = listing.files[entry.name] = entry.stat().st_size
        listing.work += min(1 + size // _BYTES_OF_A_SMALL_FILE, _WORK_OF_A_MOUNT)
    elif entry.name in PACKAGE_FOLDERS:
        listing.packages.append(Path(entry.path))
        listing.work += _WORK_OF_A_MOUNT
    else:
        listing.folders.append(inner := listing_of(Path(entry.path), hidden, done))
        listing.hides_nothing &= inner.hides_nothing
        listing.work += _WORK_OF_A_MOUNT if inner.is_mounted else inner.work


def _is_safe(entry: os.DirEntry[str]) -> bool:
    """A socket or a pipe is not: it can be written to even on a read-only mount."""
    if entry.is_dir():
        return not is_ours(Path(entry.path))
    return entry.is_file() and not is_archive(entry.name) and not is_answer_file(entry.path)
