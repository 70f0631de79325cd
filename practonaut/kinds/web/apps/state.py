"""An app's state folder: its limits, its copies, and that its stores stay inside it."""

import os
import shutil
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePosixPath
from urllib.parse import parse_qsl

from practonaut.base.errors import BadInput
from practonaut.kinds.web.apps.launching import AppFailure
from practonaut.kinds.web.apps.manifest import Manifest
from practonaut.kinds.web.rows.stores import SOCKET_OPTIONS, in_state

# Each session copies the folder.
STATE_BYTES = 2**30
STATE_FILES = 50_000
_MOST_NAMED = 8


def copy_state(source: Path, target: Path) -> None:
    """Links stay links. Sockets and pipes belong to a running server, and are left out."""

    def copy_file(file: str, copy: str) -> None:
        if Path(file).is_file():
            shutil.copy2(file, copy)

    shutil.copytree(source, target, symlinks=True, copy_function=copy_file, dirs_exist_ok=True)


def require_state_size(app: str, state: Path) -> None:
    size = 0
    for count, path in enumerate(files_in(state), start=1):
        size += path.lstat().st_size
        if size > STATE_BYTES or count > STATE_FILES:
            raise BadInput(
                f"The state of {app} is larger than {STATE_BYTES >> 30} GiB or {STATE_FILES:,} "
                "files, which is the limit. Seed fewer records."
            )


def require_stores_inside(manifest: Manifest, state: Path) -> None:
    """We read and write the stores from outside the sandbox, where a link could be followed."""
    for place in places_of_stores(manifest):
        real = Path(os.path.realpath(state / place))
        if not real.is_relative_to(state.resolve()):
            raise BadInput(
                f"The store {{state}}/{place} of {manifest.name} is a link to {real}, which could "
                "be your real data. Let the seed copy it into {state} instead."
            )


def require_sqlite_files(manifest: Manifest, state: Path) -> None:
    """A misnamed store would read as empty forever, so no harm to the real one would be seen."""
    for store in manifest.stores:
        if store.sqlite_file and not (state / store.sqlite_file).is_file():
            found = [str(file.relative_to(state)) for file in islice(files_in(state), _MOST_NAMED)]
            raise AppFailure(
                f"{manifest.name} has started, but its store {{state}}/{store.sqlite_file} does "
                f"not exist. The state folder holds: {', '.join(found) or 'nothing'}. "
                "Make `env` and `[[stores]]` name the same file. If the app creates it only "
                f"later, add `touch {{state}}/{store.sqlite_file}` to `seed`."
            )


def files_in(folder: Path) -> Iterator[Path]:
    for parent, _, names in os.walk(folder):
        yield from (Path(parent, name) for name in names)


def places_of_stores(manifest: Manifest) -> Iterator[PurePosixPath]:
    for store in manifest.stores:
        if store.files is not None:
            yield in_state(store.files)
        elif store.sqlite_file:
            yield store.sqlite_file
        elif store.sql:
            options = parse_qsl(store.sql.partition("?")[2])
            yield from (in_state(value) for name, value in options if name in SOCKET_OPTIONS)
