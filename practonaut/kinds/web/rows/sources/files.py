"""Files: a row for each path."""

import os
import re
import stat
import time
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import orjson

from practonaut.base.errors import BadInput
from practonaut.kinds.web.rows import limits
from practonaut.kinds.web.rows.model import BrowserStorage, SetupRow, Table
from practonaut.kinds.web.rows.profile import fits
from practonaut.kinds.web.rows.sources.source import CLOCK_TICK_NS, Batch, Export, Version, inside
from practonaut.kinds.web.rows.stores import SQLITE_SUFFIXES, StoreSpec, in_state
from practonaut.kinds.web.rows.values import as_text, opened, text_of

_TABLE = Table(key=("path",))
_FIELD = re.compile(r"([^\s:][^\n:]*):(.*)\n?")


class _Stamp(NamedTuple):
    inode: int
    size: int
    modified_ns: int
    changed_ns: int
    is_link: bool


class FileSource:
    def __init__(self, store: StoreSpec, state: Path, databases: Sequence[PurePosixPath]) -> None:
        """`databases` are other stores' files, which are not read again here."""
        self._root = in_state(store.files or "")
        self._state = state
        self._name = store.name or "files"
        self._fields = store.fields
        of_databases = (f"{file}{end}" for file in databases for end in SQLITE_SUFFIXES)
        self._excluded = (*store.exclude, *of_databases)
        self._contents: dict[tuple[str, _Stamp], dict[str, Any]] = {}
        self.names: tuple[str, ...] = (self._name,)

    def version(self) -> Version:
        stamps = self._stamps()
        written = max((stamp.modified_ns for stamp in stamps.values()), default=0)
        return Version(hash(frozenset(stamps.items())), written)

    def batches(self, browser: BrowserStorage) -> Iterator[Batch]:
        yield Batch.of(self._name, _TABLE, [self._record(file) for file in self._files()])

    def export(self, browser: BrowserStorage) -> Export:
        self._contents.clear()
        description = {"kind": "files", "name": self._name, "fields": self._fields}
        return Export(description, orjson.dumps(self._files()))

    def write(self, rows: Sequence[SetupRow]) -> list[SetupRow]:
        """Returns those that are not for this store."""
        for row in rows:
            if row.table == self._name:
                self._write(row)
        return [row for row in rows if row.table != self._name]

    def _write(self, row: SetupRow) -> None:
        relative = _path_in(row)
        path = inside(self._state, relative)
        if not relative.is_relative_to(self._root) or self._is_excluded(str(relative)):
            raise BadInput(f'The setup names "{relative}", which is not in "{self._root}".')
        if row.where and not path.is_file():
            raise BadInput(f'The setup finds no file "{relative}".')
        try:
            if row.values:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(as_text(row.values.get("text")).encode())
            else:
                path.unlink()
        except OSError as error:
            raise BadInput(f'The setup cannot write "{relative}": {error.strerror}.') from error

    def _record(self, file: dict[str, Any]) -> dict[str, Any]:
        if "text" not in file:
            return file
        path = file["path"]
        has_fields = fits(self._fields, path)
        match opened(file["text"]):
            case str():
                return _with_fields(path, file["text"]) if has_fields else file
            # As TiddlyWiki saves a note that lines cannot hold, such as one with a trailing space.
            case [dict(fields)] if has_fields:
                return _with_columns({"path": path}, fields.items())
            case value:
                return {"path": path, "json": value}

    def _files(self) -> list[dict[str, Any]]:
        """Each file's path with its text, its hash or the target of its link."""
        settled_ns = time.time_ns() - CLOCK_TICK_NS
        files = []
        known = {}
        for path, stamp in sorted(self._stamps().items()):
            try:
                content = self._contents.get((path, stamp)) or self._content(path, stamp)
            except FileNotFoundError:
                continue
            files.append({"path": _printable(path), **content})
            if stamp.changed_ns < settled_ns:
                known[path, stamp] = content
        self._contents = known
        return files

    def _content(self, path: str, stamp: _Stamp) -> dict[str, Any]:
        if stamp.is_link:
            return {"link": _printable(str((self._state / path).readlink()))}
        data = inside(self._state, PurePosixPath(path)).read_bytes()
        text = text_of(data)
        if text is None:
            return {"size": len(data), "sha256": sha256(data).hexdigest()}
        return {"text": text}

    def _stamps(self) -> dict[str, _Stamp]:
        """Of each file and link, by its path in the state folder. Links are never followed."""
        inside(self._state, self._root)
        stamps: dict[str, _Stamp] = {}
        waiting = [str(self._root)]
        while waiting:
            path = waiting.pop()
            if self._is_excluded(path):
                continue
            try:
                status = os.lstat(f"{self._state}/{path}")
                if stat.S_ISDIR(status.st_mode):
                    names = os.listdir(f"{self._state}/{path}")  # noqa: PTH208 (thrice as fast)
                    waiting += [f"{path}/{name}".removeprefix("./") for name in names]
            except (FileNotFoundError, NotADirectoryError):
                continue
            is_link = stat.S_ISLNK(status.st_mode)
            if is_link or stat.S_ISREG(status.st_mode):
                stamps[path] = _Stamp(
                    status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns, is_link
                )
                limits.require_file_count(len(stamps), str(self._root))
        limits.require_store_size(sum(stamp.size for stamp in stamps.values()), str(self._root))
        return stamps

    def _is_excluded(self, path: str) -> bool:
        """A pattern may give the path in the state folder, or in the store's own."""
        in_store = path.removeprefix(f"{self._root}/")
        return fits(self._excluded, path) or fits(self._excluded, in_store)


def _path_in(row: SetupRow) -> PurePosixPath:
    """A file is written whole, so any other column would only empty it."""
    path = (row.where or row.values).get("path")
    given = {*row.where.items(), *(item for item in row.values.items() if item[0] != "text")}
    if given != {("path", path)}:
        raise BadInput(
            f'A setup of "{row.table}" names a file by its `path`, and gives only its whole `text`.'
        )
    try:
        return in_state(as_text(path))
    except ValueError as error:
        raise BadInput("A file in the setup needs a `path` in the state folder.") from error


def _with_fields(path: str, text: str) -> dict[str, Any]:
    """The leading `field: value` lines become columns, and the rest is `text`."""
    fields = []
    position = 0
    while field := _FIELD.match(text, position):
        fields.append((field[1].rstrip(), field[2]))
        position = field.end()
    return _with_columns({"path": path, "text": text[position:]}, fields)


def _with_columns(record: dict[str, Any], fields: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    for column, value in fields:
        while column in record:
            column += "'"
        record[column] = value
    return record


def _printable(path: str) -> str:
    return os.fsencode(path).decode(errors="backslashreplace")
