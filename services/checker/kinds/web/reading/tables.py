"""Makes rows with ids out of a raw table, by the profile."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

from orjson import Fragment

from practonaut.kinds.web.rows.model import AFTER, PARENT, POSITION, STORED_KEY, Row, Scalar
from practonaut.kinds.web.rows.profile import Profile, RowFilter, Value, columns_of, fits
from practonaut.services.checker.kinds.web.reading.cells import decoded, flat_cells, json_text
from practonaut.services.checker.kinds.web.reading.exports import RawTable, object_of, plain_name

_HASH_BYTES = 6
_ESCAPES = str.maketrans({"\\": "\\\\", ",": "\\,", "#": "\\#"})


@dataclass(eq=False)
class _Item:
    row: Row
    # None if it has none.
    key: str | None
    version: Scalar
    # By table: whether their order counts, and the items.
    below: dict[str, tuple[bool, list["_Item"]]]


def rows_of(table: RawTable, profile: Profile) -> dict[str, Row]:
    rows: dict[str, Row] = {}
    _add_rows(rows, table.name, _items(table, profile), table.is_list, profile)
    return rows


def _items(table: RawTable, profile: Profile) -> list[_Item]:
    name = table.name
    if profile.ignores_table(name):
        return []
    filters = [each for each in profile.ignore_rows if fits((each.table,), name)]
    defaults = columns_of(name, profile.defaults).items()
    key_columns = profile.keys.get(name, table.key)
    if any(profile.ignores_column(name, column) for column in key_columns):
        key_columns = ()
    items = []
    for record in table.records:
        cells = flat_cells(name, record, profile)
        nested = {c: cells.pop(c) for c in list(cells) if isinstance(cells[c], list | dict)}
        cells = {column: decoded(profile.defaults[source]) for source, column in defaults} | cells
        if any(_is_picked(each, cells) for each in filters):
            continue
        version = cells.pop(profile.latest[name], None) if name in profile.latest else None
        row = {c: value for c, value in cells.items() if not profile.ignores_column(name, c)}
        has_stored_key = STORED_KEY in row and name not in profile.keys
        key = _key_text(row, (STORED_KEY,) if has_stored_key else key_columns)
        items.append(_Item(row, key, version, _below(name, nested, profile)))
    return items


def _below(
    table: str, nested: dict[str, Any], profile: Profile
) -> dict[str, tuple[bool, list[_Item]]]:
    below: dict[str, tuple[bool, list[_Item]]] = {}
    for column, value in nested.items():
        if profile.ignores_column(table, column):
            continue
        name = plain_name(f"{table}.{column}")
        is_list = isinstance(value, list)
        records = (
            value if is_list else [{"id": k, **object_of(v)} for k, v in sorted(value.items())]
        )
        if items := _items(RawTable(name, records), profile):
            below.setdefault(name, (is_list, []))[1].extend(items)
    return below


def _add_rows(
    rows: dict[str, Row],
    table: str,
    items: list[_Item],
    is_list: bool,
    profile: Profile,
    parent: tuple[str, str] | None = None,
) -> None:
    """`parent` is the id of the row that these were unpacked from, and the key in that id."""
    if table in profile.latest:
        items = _latest(items)
    if not is_list:
        items = _repeated_keys_by_content(items)
    uses: dict[str, int] = defaultdict(int)
    ids: list[str] = []
    for item in items:
        row = {**item.row, PARENT: parent[0]} if parent else dict(item.row)
        if item.key is not None:
            key = item.key
            if is_list and ids and not profile.ignores_column(table, AFTER):
                row[AFTER] = ids[-1]
        elif is_list and not profile.ignores_column(table, POSITION):
            row[POSITION] = len(ids) + 1
            key = str(row[POSITION])
        else:
            key = f"#{blake2b(_content_text(item).encode(), digest_size=_HASH_BYTES).hexdigest()}"
        uses[key] += 1
        key = key if uses[key] == 1 else f"{key}#{uses[key]}"
        key = f"{parent[1]},{key}" if parent else key
        ids.append(f"{table}[{key}]")
        rows[ids[-1]] = row
        for name, (child_is_list, children) in item.below.items():
            _add_rows(rows, name, children, child_is_list, profile, (ids[-1], key))


def _by_key(items: list[_Item]) -> dict[str | None, list[_Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[item.key].append(item)
    return groups


def _latest(items: list[_Item]) -> list[_Item]:
    def age(item: _Item) -> tuple[Any, ...]:
        text = item.version if isinstance(item.version, str) else ""
        number = (item.version,) if isinstance(item.version, int | float) else ()
        return text, number, _content_text(item)

    winners = {key: max(reversed(group), key=age) for key, group in _by_key(items).items()}
    return [item for item in items if item.key is None or item is winners[item.key]]


def _repeated_keys_by_content(items: list[_Item]) -> list[_Item]:
    groups = _by_key(items).values()
    return [item for g in groups for item in (sorted(g, key=_content_text) if g[1:] else g)]


def _content_text(item: _Item) -> str:
    """Written level by level, since the whole may be too deep to write at once."""
    below = {
        name: [Fragment(_content_text(one)) for one in items]
        for name, (_, items) in item.below.items()
    }
    return json_text([item.row, below])


def _key_text(row: Row, columns: tuple[str, ...]) -> str | None:
    if row.keys().isdisjoint(columns):
        return None
    return ",".join(_spelt(row.get(column, "")).translate(_ESCAPES) for column in columns)


def _is_picked(row_filter: RowFilter, row: Row) -> bool:
    def holds(tests: Mapping[str, tuple[Value, ...]]) -> bool:
        misses = (
            column
            for column, wanted in tests.items()
            if not fits(tuple(map(_spelt, wanted)), _spelt(row.get(column, "")))
        )
        return next(misses, None) is None

    is_spared = bool(row_filter.unless) and holds(row_filter.unless)
    return holds(row_filter.where) and not is_spared


def _spelt(value: Scalar) -> str:
    return value if type(value) is str else json_text(value)
