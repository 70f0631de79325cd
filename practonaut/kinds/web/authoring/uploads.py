"""Ties each row to the file that it names, and lets a file's size and checksum follow its text.

Spaces around a text never count. So neither may the size or the checksum that they change.
"""

import base64
import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from practonaut.kinds.web.authoring.edits import RowLink, Value
from practonaut.kinds.web.authoring.leeway import FILLED
from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.stamps import is_stamp
from practonaut.kinds.web.authoring.takes import Take
from practonaut.kinds.web.goals.values import names_file, text_of
from practonaut.kinds.web.rows.model import table_of

_PATH = "path"
_SIZE = re.compile(r"((file|byte)_?)?size(_?bytes)?|bytes|content_?length", re.IGNORECASE)
_HASHES = ("md5", "sha1", "sha256", "sha512")
_LINE_ENDS = ("", "\n", "\r\n")


class Uploads:
    def __init__(self, findings: Sequence[Finding], takes: Sequence[Take]) -> None:
        self._takes = takes
        self._first = takes[0]
        uploads = [move.params for move in self._first.moves if move.name == "upload"]
        self._count = len(uploads)
        self._texts = [str(one["text"]) for one in uploads if one.get("text")]
        saved = [one for one in findings if 0 in one.values and one.kind != "removed"]
        self._files = [one for one in saved if one.kind == "added" and self._is_file(one.table)]
        self._rows = [one for one in saved if not self._is_file(one.table)]
        # The file that a column names, by the id of the row's finding and that column.
        self._ties = {
            (row.id, column): file
            for row in self._rows
            for column in row.values[0]
            if (file := self._file_named(row, column))
        }

    @property
    def tied(self) -> set[str]:
        """The ids of the findings whose files a row names."""
        return {file.id for file in self._ties.values()}

    def match(self, finding: Finding, column: str) -> Any:
        """What a column must be if it names a file or follows from its content, or else None."""
        if file := self._ties.get((finding.id, column)):
            return {"row": f"@{file.id}", "by_name": True}
        value = finding.values.get(0, {}).get(column)
        if isinstance(value, RowLink) or text_of(value) in self._first.entered:
            return None
        size_of = [text for text in self._texts if _is_size(column, value, text)]
        texts = self._texts_hashed_in(value) or size_of
        is_compared = any(self._is_compared(text, finding) for text in texts)
        if is_compared and not finding.entered(self._takes, column):
            return FILLED
        for text in texts:
            endings = dict.fromkeys([text, *(text.rstrip() + end for end in _LINE_ENDS)])
            if text not in size_of:
                return {"one_of": [_rehashed(str(value), text, other) for other in endings]}
            if self._holders(text) or self._has_checksum(finding):
                return {"one_of": [len(other.encode()) for other in endings]}
        return None

    def untold(self) -> list[str]:
        """The paths of files that could swap their contents, and no row would show it."""
        if self._count < 2 or not self._rows:
            return []
        alike = defaultdict(list)
        for file in self._files:
            if not self._is_told_by_a_row(file):
                alike[file.table, self._mark_of(file)].append(file.values[0])
        for files in alike.values():
            if any(one | {_PATH: ""} != files[0] | {_PATH: ""} for one in files):
                return [str(one[_PATH]) for one in files]
        return []

    def _is_file(self, table: str) -> bool:
        return self._first.start.table(table).key == (_PATH,)

    def _file_named(self, row: Finding, column: str) -> Finding | None:
        """A name that is the same in each take needs no tie, since the goal asks for it."""
        value = row.values[0][column]
        if isinstance(value, RowLink) or is_stamp(column):
            return None
        if not row.varies(column) and not self._texts_hashed_in(value):
            return None
        files = (id for id in self._first.end.rows if self._is_file(table_of(id)))
        if not any(names_file(value, str(one.values[0].get(_PATH))) for one in self._files):
            return None
        named = [id for id in files if names_file(value, self._first.end.rows[id].get(_PATH))]
        return next((one for one in self._files if [one.row] == named), None)

    def _is_told_by_a_row(self, file: Finding) -> bool:
        """By a name that it holds, or by a checksum of the content."""
        stored = self._first.end.rows[file.row]
        values = [value for row in self._rows for value in row.values[0].values()]
        if file.id in self.tied or RowLink(file.id, is_new=True) in values:
            return True
        if "sha256" in stored and stored["sha256"] in values:
            return True
        hashed = (text for value in values for text in self._texts_hashed_in(value))
        if any(file in self._holders(text) for text in hashed):
            return True
        name = str(stored[_PATH]).rpartition("/")[2]
        is_unique = sum(one.row.endswith(f"/{name}]") for one in self._files) == 1
        is_held = any(str(value).rpartition("/")[2] == name for value in values)
        return not file.varies(_PATH) and is_unique and is_held

    def _mark_of(self, file: Finding) -> tuple[str, ...]:
        """What the goal knows of its path. A number may only say which was uploaded first."""
        entered = file.surely_entered_in(self._takes, _PATH)
        if file.varies(_PATH) or self._texts_hashed_in(file.values[0][_PATH]):
            return tuple(entered)
        path = str(file.values[0][_PATH])
        return (path,) if entered else (re.sub(r"\d+(?=[^/]*$)", "", path),)

    def _holders(self, text: str) -> list[Finding]:
        saved = (*self._files, *self._rows)
        return [one for one in saved if text.strip() in one.values[0].values()]

    def _is_compared(self, text: str, finding: Finding) -> bool:
        """Whether the goal asks for the text itself, as that of this row's file."""
        named = (file for (id, _), file in self._ties.items() if id == finding.id)
        own = (finding, *named)
        return any(self._count == 1 or one in own for one in self._holders(text))

    def _has_checksum(self, finding: Finding) -> bool:
        return any(map(self._texts_hashed_in, finding.values[0].values()))

    def _texts_hashed_in(self, value: Value) -> list[str]:
        if not isinstance(value, str):
            return []
        return [text for text in self._texts if any(one in value for one in _checksums(text))]


def _is_size(column: str, value: Value, text: str) -> bool:
    """A small number may be the text's length by chance, so the name must fit too."""
    return value == len(text.encode()) and _SIZE.fullmatch(column) is not None


def _checksums(text: str) -> list[str]:
    digests = [hashlib.new(name, text.encode()).digest() for name in _HASHES]
    return [one for raw in digests for one in (raw.hex(), base64.b64encode(raw).decode())]


def _rehashed(value: str, text: str, other: str) -> str:
    for old, new in zip(_checksums(text), _checksums(other), strict=True):
        value = value.replace(old, new)
    return value
