"""Notices edits to an app, so that no old server gets a new session, and no bench mixes the two."""

import os
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache
from hashlib import file_digest
from itertools import islice
from pathlib import Path

# Not logs, databases or JSON, which a bench or the user's own server may write there all the time.
_CODE_SUFFIXES = (
    *(".py", ".rb", ".php", ".go", ".jar", ".sh", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx"),
    *(".html", ".css", ".vue", ".svelte", ".jinja", ".j2", ".erb", ".ejs", ".hbs", ".twig"),
)
_DATA_SUFFIXES = (
    *(".json", ".toml", ".yaml", ".yml", ".ini", ".cfg", ".conf", ".xml", ".lock", ".txt", ".md"),
    *(".sql", ".csv", ".po", ".mo", ".svg", ".wasm"),
)
_NOT_OWN_CODE = frozenset({"node_modules", "__pycache__", "site-packages"})
# Each new session waits for the search.
_MOST_ENTRIES = 2_000


def last_edit(folder: Path) -> float:
    """As `time.time` counts. It is 0 if the folder has no code."""
    latest = 0.0
    for entry in islice(_nearest_first(folder), _MOST_ENTRIES):
        if entry.name.endswith(_CODE_SUFFIXES):
            with suppress(OSError):
                # A file that is moved or copied into place may keep an old `st_mtime`.
                latest = max(latest, entry.stat().st_ctime)
    return latest


def data_files(folder: Path) -> list[str]:
    """Its settings, texts and the like, and its programs, by their paths in the folder."""
    return sorted(
        path
        for path, entry in _own_files(folder)
        if path.endswith(_DATA_SUFFIXES) or ("." not in entry.name and os.access(entry, os.X_OK))
    )


def digests_in(folder: Path, data: Collection[str] = ()) -> dict[str, str]:
    """Of all its code, and of those other files."""
    digests = {}
    for path, entry in _own_files(folder):
        if path.endswith(_CODE_SUFFIXES) or path in data:
            with suppress(OSError):
                stat = entry.stat()
                digests[path] = _digest_of(entry.path, stat.st_ctime_ns, stat.st_size)
    return digests


@lru_cache(maxsize=2**16)
def _digest_of(file: str, *_state: int) -> str:
    """A bench asks after each run, so a file is read again only if its state has changed."""
    with Path(file).open("rb") as content:
        return file_digest(content, "sha256").hexdigest()


def _own_files(folder: Path) -> Iterator[tuple[str, os.DirEntry[str]]]:
    for entry in _nearest_first(folder):
        if entry.is_file():
            yield entry.path.removeprefix(f"{folder}/"), entry


def _nearest_first(folder: Path) -> Iterator[os.DirEntry[str]]:
    folders = deque([str(folder)])
    while folders:
        with suppress(OSError), os.scandir(folders.popleft()) as entries:
            for entry in entries:
                if entry.name.startswith(".") or entry.name in _NOT_OWN_CODE:
                    continue
                if entry.is_dir(follow_symlinks=False) and not _is_a_bench(entry):
                    folders.append(entry.path)
                yield entry


def _is_a_bench(folder: os.DirEntry[str]) -> bool:
    return os.access(Path(folder, "report.json"), os.F_OK)
