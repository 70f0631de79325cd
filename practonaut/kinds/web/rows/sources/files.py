"""Files: a row for each path."""

import os
import re
import stat
import time
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import orjson

from practonaut.base.errors import BadInput
from practonaut.kinds.web.rows import limits
from practonaut.kinds.web.rows.model import BrowserStorage, SetupRow, Table
from practonaut.kinds.web.rows.profile import fits
from practonaut.kinds.web.rows.sources.source import CLOCK_TICK_NS, Batch, Export, Version, inside
from practonaut.kinds.web.rows.stores import StoreSpec, in_state
from practonaut.kinds.web.rows.values import opened, text_of

_TABLE = Table(key=("path",))
_FIELD = re.compile(r"([^\s:]+):(.*)\n?")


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
        journals = ("", "-wal", "-shm", "-journal")
        self._excluded = (*store.exclude, *(f"{db}{end}" for db in databases for end in journals))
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
        try:
            relative = in_state(str(row.values.get("path") or row.where["path"]))
        except (KeyError, ValueError) as error:
            raise BadInput("A file in the setup needs a `path` in the state folder.") from error
        path = inside(self._state, relative)
        if not relative.is_relative_to(self._root) or self._is_excluded(str(relative)):
            raise BadInput(f'The setup names "{relative}", which is not in "{self._root}".')
        if row.values:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(str(row.values.get("text") or "").encode())
        else:
            path.unlink(missing_ok=True)

    def _record(self, file: dict[str, Any]) -> dict[str, Any]:
        if "text" not in file:
            return file
        path = file["path"]
        if fits(self._fields, path):
            return _with_fields(path, file["text"])
        value = opened(file["text"])
        return file if isinstance(value, str) else {"path": path, "json": value}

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


def _with_fields(path: str, text: str) -> dict[str, Any]:
    """The leading `field: value` lines become columns, and the rest is `text`."""
    record = {"path": path, "text": ""}
    position = 0
    while field := _FIELD.match(text, position):
        column = field[1]
        while column in record:
            column += "'"
        record[column] = field[2]
        position = field.end()
    return record | {"text": text[position:]}


def _printable(path: str) -> str:
    return os.fsencode(path).decode(errors="backslashreplace")
