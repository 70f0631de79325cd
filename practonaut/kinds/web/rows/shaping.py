"""Turns a store's raw records into rows: unpacks JSON, and applies the profile."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from orjson import Fragment

from practonaut.kinds.web.rows.model import AFTER, JSON_TABLE, PARENT, POSITION, Row, Scalar, Table
from practonaut.kinds.web.rows.profile import Profile, TextRule, Value, columns_of, covers, fits
from practonaut.kinds.web.rows.values import (
    as_text,
    canonical,
    is_list_of_objects,
    opened,
    tidied,
)

Record = Mapping[str, Any]


@dataclass
class Tree:
    """A row that has no id yet, with the rows that were unpacked from it."""

    row: Row
    children: dict[str, "Siblings"] = field(default_factory=dict)
    # What `latest` compares.
    version: Scalar = None

    def content(self) -> Fragment:
        """Written level by level, since the whole may be too deep to write at once."""
        lists = {name: [t.content() for t in each.trees] for name, each in self.children.items()}
        return Fragment(canonical([self.row, lists]))


@dataclass(frozen=True)
class Siblings:
    """The rows of one table that have one parent, or none."""

    name: str
    table: Table
    trees: list[Tree]
    is_ordered: bool


@dataclass(frozen=True)
class _ColumnRules:
    is_ignored: bool
    is_map: bool
    text: tuple[TextRule, ...]


def shape(
    name: str, declared: Table, records: Iterable[Record], profile: Profile, *, is_ordered: bool
) -> Siblings:
    return _TableShaper(name, declared, profile).siblings(records, is_ordered=is_ordered)


class _TableShaper:
    """Looks up what the profile says about a table once, for all its rows."""

    def __init__(self, name: str, declared: Table, profile: Profile) -> None:
        self._name = name
        self._table = declared.with_profile(name, profile)
        self._profile = profile
        self._filters = [each for each in profile.ignore_rows if fits((each.table,), name)]
        self._defaults = {
            column: opened(profile.defaults[source])
            for source, column in columns_of(name, profile.defaults).items()
        }
        self._columns: dict[str, _ColumnRules] = {}
        self._children: dict[str, _TableShaper] = {}

    def siblings(self, records: Iterable[Record], *, is_ordered: bool) -> Siblings:
        trees = [tree for tree in map(self._tree, records) if tree is not None]
        return Siblings(self._name, self._table, trees, is_ordered)

    def _tree(self, record: Record) -> Tree | None:
        cells: dict[str, Any] = {}
        self._unpack("", record, cells)
        row = self._defaults | {c: v for c, v in cells.items() if not isinstance(v, list | dict)}
        if self._is_filtered_out(row):
            return None
        latest = self._profile.latest.get(self._name)
        kept = {c: v for c, v in row.items() if c != latest and not self._rules(c).is_ignored}
        tree = Tree(kept, version=row.get(latest) if latest else None)
        for column, value in cells.items():
            if isinstance(value, list | dict):
                self._add_children(tree, column, value)
        return tree

    def _unpack(self, prefix: str, record: Record, cells: dict[str, Any]) -> None:
        """Fills `cells` with scalars, and with the lists and maps that become child rows."""
        for key in sorted(record):
            column = prefix + key
            value = opened(record[key])
            rules = self._rules(column)
            if isinstance(value, dict):
                if not rules.is_map:
                    self._unpack(f"{column}.", value, cells)
                    continue
            elif isinstance(value, list) and not is_list_of_objects(value):
                value = canonical(value)
            if isinstance(value, str):
                value = tidied(value, rules.text)
            if value in (None, "", [], {}):
                continue
            # {"a.b": 1} and {"a": {"b": 2}} must not hide each other.
            while column in cells or column in (PARENT, AFTER, POSITION):
                column += "'"
            cells[column] = value

    def _add_children(self, tree: Tree, column: str, value: list[Any] | dict[str, Any]) -> None:
        name = table_name(f"{self._name}.{column}")
        if self._rules(column).is_ignored or self._profile.ignores_table(name):
            return
        if name not in self._children:
            self._children[name] = _TableShaper(name, JSON_TABLE, self._profile)
        records = value if isinstance(value, list) else _records_of_map(value)
        siblings = self._children[name].siblings(records, is_ordered=isinstance(value, list))
        if siblings.trees:
            earlier = tree.children.setdefault(name, siblings)
            if earlier is not siblings:
                earlier.trees.extend(siblings.trees)

    def _is_filtered_out(self, row: Row) -> bool:
        return any(
            _fits_all(row, each.where) and not (each.unless and _fits_all(row, each.unless))
            for each in self._filters
        )

    def _rules(self, column: str) -> _ColumnRules:
        if column not in self._columns:
            path = f"{self._name}.{column}"
            self._columns[column] = _ColumnRules(
                is_ignored=self._profile.ignores_column(self._name, column),
                is_map=fits(self._profile.maps, path),
                text=tuple(rule for rule in self._profile.text if covers(rule.columns, path)),
            )
        return self._columns[column]


def table_name(text: str) -> str:
    """A bracket would be taken for the start of the key in a row's id."""
    return text.replace("[", "(").replace("]", ")")


def _records_of_map(records: dict[str, Any]) -> list[Record]:
    return [{"id": key} | as_record(records[key]) for key in sorted(records)]


def as_record(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {"value": value}


def _fits_all(row: Row, tests: Mapping[str, tuple[Value, ...]]) -> bool:
    return all(
        fits(tuple(map(as_text, patterns)), as_text(row.get(column)))
        for column, patterns in tests.items()
    )
