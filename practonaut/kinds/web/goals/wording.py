"""Rows, their values and their changes, in words."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from practonaut.base.catalogue import LANGUAGES, Catalogue
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import AFTER, PARENT, POSITION, Row, Scalar, Snapshot, table_of

# The columns by which people know a row, best first.
LABELS = (
    *("title", "name", "summary", "subject", "label", "text", "username", "full_name"),
    *("code", "number", "reference", "tag", "asset_tag", "sku", "plate", "product", "email"),
)
_SECRET = re.compile(
    r"(token|secret|passw(or)?d|passphrase|(api|access|private|session|licen[cs]e)_?key"
    r"|(^|_)(pwd?|salt|otp))(_?(hash|digest))?$",
    re.IGNORECASE,
)
_LONGEST_TEXT = 80
_MOST_COLUMNS = 8
# So much is kept before the place where two long texts begin to differ.
_CONTEXT = 20


@cache
def catalogue_for(language: str) -> Catalogue:
    return Catalogue(language or LANGUAGES[0], Path(__file__).parent)


def is_secret(column: str) -> bool:
    """Going by its name."""
    return _SECRET.search(column) is not None


def label_of(row: Row) -> str:
    return next((one for column in LABELS if isinstance(one := row.get(column), str)), "")


class Wording:
    """For the rows of one app, in one language."""

    def __init__(self, start: Snapshot, language: str) -> None:
        self.say = catalogue_for(language)
        self._start = start

    def value(self, value: Scalar, *, whole: bool = False) -> str:
        if value is None or value == "":
            return self.say("value.empty")
        if isinstance(value, bool):
            return self.say("value.true" if value else "value.false")
        if not isinstance(value, str):
            return text_of(value)
        if not whole and len(value) > _LONGEST_TEXT:
            value = value[:_LONGEST_TEXT] + "…"
        return self.say("value.text", text=value.replace("\n", "\\n"))

    def stored(self, column: str, value: Scalar) -> str:
        """A value that the app holds. No page may show a secret, so no sentence does."""
        is_hidden = is_secret(column) and isinstance(value, str) and value
        return self.say("value.secret") if is_hidden else self.value(value)

    def contrast(self, column: str, first: Scalar, second: Scalar) -> tuple[str, str]:
        """Two values, of which long texts are shown from where they differ."""
        if isinstance(first, str) and isinstance(second, str):
            pairs = enumerate(zip(first, second, strict=False))
            same = next((at for at, (a, b) in pairs if a != b), min(len(first), len(second)))
            if same > _LONGEST_TEXT - _CONTEXT:
                first = "…" + first[same - _CONTEXT :]
                second = "…" + second[same - _CONTEXT :]
        return self.stored(column, first), self.stored(column, second)

    def row(self, id: str, row: Row | None = None) -> str:
        """Its id and, if it has one, its title. By default, as it was at the start."""
        row = self._start.rows.get(id, {}) if row is None else row
        label = label_of(row) or ", ".join(self._linked_labels(id, row))
        if label in id.partition("[")[2]:
            return id
        return self.say("row.labelled", id=id, label=self.value(label))

    def _linked_labels(self, id: str, row: Row) -> Iterator[str]:
        """By these, people know a row such as an enrolment, which is no record of its own."""
        table = table_of(id)
        if self._start.is_linked_to(table):
            return
        for column, link in self._start.table(table).links.items():
            linked = self._start.rows.get(f"{link.table}[{row.get(column)}]", {})
            is_linked = linked.get(link.column) == row.get(column) and not column.endswith("_by")
            if is_linked and (label := label_of(linked)):
                yield label

    def contents(self, id: str, row: Row) -> str:
        """Its values, without those that only the app cares about."""
        hidden = {*self._start.table(table_of(id)).generated, PARENT, AFTER, POSITION}
        values = [f"{c} {self.stored(c, value)}" for c, value in row.items() if c not in hidden]
        return self._some(values) or self.say("row.no_values")

    def change(self, id: str, before: Row | None, after: Row | None) -> str:
        """A sentence on what became of a row. None stands for a row that is not there."""
        if after is None:
            return self.say("change.removed", row=self.row(id, before))
        if before is None:
            return self.say("change.added", table=table_of(id), values=self.contents(id, after))
        edits = []
        for column in before | after:
            if before.get(column) != after.get(column):
                old, new = self.contrast(column, before.get(column), after.get(column))
                edits.append(self.say("change.edit", column=column, old=old, new=new))
        return self.say("change.changed", row=self.row(id, before), edits=self._some(edits))

    def _some(self, texts: list[str]) -> str:
        if len(texts) > _MOST_COLUMNS:
            more = self.say("phrase.more", count=len(texts) - _MOST_COLUMNS)
            return self.say.listed([*texts[:_MOST_COLUMNS], more])
        return self.say.listed(texts)
