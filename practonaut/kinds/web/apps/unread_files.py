"""Finds the files in a state folder that no store reads, and that may be content all the same."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path, PurePosixPath

from practonaut.kinds.web.apps.manifest import Manifest
from practonaut.kinds.web.apps.state import files_in, places_of_stores
from practonaut.kinds.web.rows.profile import fits
from practonaut.kinds.web.rows.stores import SQLITE_SUFFIXES

_NOISE = re.compile(
    r"(^|[._-])(logs?|caches?|pycache|sess|sessions?|te?mp|pid|lock)([._-]|$)", re.IGNORECASE
)
_IN_STATE = re.compile(r"\{state\}/([\w./-]+)")
_SQLITE_HEADER = b"SQLite format 3\0"


def unread_files(manifest: Manifest, state: Path) -> dict[PurePosixPath, str]:
    """The digest of each, by its path in the state folder."""
    read = [*places_of_stores(manifest), *_places_of_programs(manifest)]
    digests = {}
    for file in files_in(state):
        path = PurePosixPath(file.relative_to(state))
        whole = _without_side_suffix(path)
        if any(whole.is_relative_to(place) for place in read) or _is_ignored(manifest, whole):
            continue
        # The app is running, so a file may be gone by now.
        with suppress(OSError):
            if file.is_file() and not file.is_symlink() and not _is_idle_side_file(file):
                with file.open("rb") as opened:
                    digests[path] = file_digest(opened, "sha256").hexdigest()
    return digests


def changed_content(
    before: Mapping[PurePosixPath, str], after: Mapping[PurePosixPath, str], uploads: Iterable[str]
) -> list[PurePosixPath]:
    """Without logs, caches and the like. `uploads` are the names of files that were sent."""
    uploaded = {PurePosixPath(name).suffix for name in uploads}

    def is_noise(path: PurePosixPath) -> bool:
        # An attachment may well be called "crash.log".
        names = path.parts[:-1] if path.suffix in uploaded else path.parts
        return any(_NOISE.search(name) for name in names)

    changed = (path for path in {*before, *after} if before.get(path) != after.get(path))
    return sorted({_without_side_suffix(path) for path in changed if not is_noise(path)})


def store_for(manifest: Manifest, state: Path, path: PurePosixPath) -> str:
    """An entry for `[[stores]]` that would read the file, as TOML."""
    kind, place = "files", place_of(manifest, path)
    name = re.sub(r"[^\w-]", "_", str(place))
    entry = f'files = "{place}"'
    with suppress(OSError), (state / path).open("rb") as opened:
        if opened.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER:
            kind, entry = "sql", f'sql = "sqlite:///{{state}}/{path}"'
    needs_name = any(store.kind == kind for store in manifest.stores)
    return f'[[stores]]\n{entry}\nname = "{name}"' if needs_name else f"[[stores]]\n{entry}"


def place_of(manifest: Manifest, path: PurePosixPath) -> PurePosixPath:
    """The largest folder around the file that holds no store, or else the file itself."""
    taken = {folder for place in places_of_stores(manifest) for folder in place.parents}
    return next((one for one in reversed(path.parents[:-1]) if one not in taken), path)


def _places_of_programs(manifest: Manifest) -> Iterator[PurePosixPath]:
    """Of database servers and of commands that are stores. One that names none may read any."""
    programs = [store.command for store in manifest.stores if store.command]
    programs += [
        " ".join([one.start or "", *one.init, *one.env.values()]) for one in manifest.databases
    ]
    for text in programs:
        yield from map(PurePosixPath, _IN_STATE.findall(text) or ["."])


def _is_ignored(manifest: Manifest, path: PurePosixPath) -> bool:
    return any(fits(manifest.ignore_files, str(one)) for one in (path, *path.parents))


def _is_idle_side_file(file: Path) -> bool:
    """Only reading a SQLite database makes these."""
    is_empty_log = file.name.endswith("-wal") and not file.stat().st_size
    return is_empty_log or file.name.endswith(("-shm", "-journal"))


def _without_side_suffix(path: PurePosixPath) -> PurePosixPath:
    """SQLite's side files count as their database."""
    suffix = next((one for one in SQLITE_SUFFIXES if one and path.name.endswith(one)), "")
    return path.with_name(path.name.removesuffix(suffix) or path.name)
