"""When an app's code was last edited, so that no server from before then gets a new session."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

# Not logs, databases or JSON, which a bench or the user's own server may write there all the time.
_CODE_SUFFIXES = (
    *(".py", ".rb", ".php", ".go", ".jar", ".sh", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx"),
    *(".html", ".css", ".vue", ".svelte", ".jinja", ".j2", ".erb", ".ejs", ".hbs", ".twig"),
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


def _nearest_first(folder: Path) -> Iterator[os.DirEntry[str]]:
    folders = deque([str(folder)])
    while folders:
        with suppress(OSError), os.scandir(folders.popleft()) as entries:
            for entry in entries:
                if entry.name.startswith(".") or entry.name in _NOT_OWN_CODE:
                    continue
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                yield entry
