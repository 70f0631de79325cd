"""Reads a reference to any kind of record, which takes two columns: a type and an id."""

import re
from collections.abc import Iterable

from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import Row, Snapshot

_ID = re.compile(r"(.+?)_?(id|pk)", re.IGNORECASE)
_OF_ANY_RECORD = ("object", "record", "entity", "row", "model", "item", "res")
_TYPES = ("content_type_id", "content_type", "table_name", "model", "model_name", "entity")


def type_column(id_column: str, columns: Iterable[str]) -> str | None:
    """Such as `subject_type` for `subject_id`, or Django's `content_type_id` for `object_id`."""
    found = _ID.fullmatch(id_column)
    if not found:
        return None
    stem = found[1].removesuffix("_object")
    own = rf"{re.escape(stem)}_?(type|kind|model|table|content_type_id)"
    return next(
        (
            column
            for column in columns
            if re.fullmatch(own, column, re.IGNORECASE)
            or (stem in _OF_ANY_RECORD and column in _TYPES)
        ),
        None,
    )


def type_named(start: Snapshot, table: str, row: Row, id_column: str) -> str:
    """The kind of record that the id is of, or "" if the row does not say."""
    column = type_column(id_column, row)
    if column is None:
        return ""
    if link := start.table(table).links.get(column):
        return text_of(start.rows.get(f"{link.table}[{row[column]}]", {}).get("model"))
    return text_of(row[column])


def is_table_of(kind: str, table: str) -> bool:
    r"""As `line_items` is for "App\Models\LineItem", and `shop_category` for "category"."""
    name = re.split(r"[\\:.]", kind)[-1].casefold().replace("_", "")
    forms = {name, f"{name}s", f"{name}es", f"{name.removesuffix('y')}ies"}
    words = table.casefold().rpartition(".")[2].split("_")
    return bool(name) and any("".join(words[at:]) in forms for at in range(len(words)))
