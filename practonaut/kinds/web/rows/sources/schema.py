"""What a SQL database declares: its tables, their keys and their links."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Integer, Uuid, inspect
from sqlalchemy.exc import SAWarning

from practonaut.kinds.web.rows.model import Link, Table
from practonaut.kinds.web.rows.shaping import table_name

_SYSTEM_SCHEMAS = ("information_schema",)
_NAMES_OF_GENERATED_KEYS = ("id", "uuid")


@dataclass(frozen=True)
class SqlTable:
    # As rows and profiles name it.
    name: str
    schema: str | None
    name_in_schema: str
    declared: Table
    # Its key is one column of whole numbers.
    is_numbered: bool


def reflect(connection: Connection, prefix: str, only: Sequence[str] | None) -> list[SqlTable]:
    """Views are left out, since they show what other tables hold."""
    inspector = inspect(connection)
    schemas: list[str | None] = [None]
    if connection.dialect.name == "postgresql":
        left_out = (*_SYSTEM_SCHEMAS, inspector.default_schema_name)
        schemas += [name for name in inspector.get_schema_names() if name not in left_out]
    if only is not None and not only:
        return []
    tables = []
    with warnings.catch_warnings():
        # About column types and indexes that SQLAlchemy does not know, and we do not need.
        warnings.simplefilter("ignore", SAWarning)
        for schema in schemas:
            among: dict[str, Any] = {"schema": schema, "filter_names": only}
            primary = inspector.get_multi_pk_constraint(**among)
            foreign = inspector.get_multi_foreign_keys(**among)
            indexes = inspector.get_multi_indexes(**among, include_auto_indexes=True)
            for place, columns in inspector.get_multi_columns(**among).items():
                key = tuple(primary[place]["constrained_columns"])
                sole = next((column for column in columns if (column["name"],) == key), None)
                links = _links(foreign[place], prefix)
                is_generated = sole is not None and _is_generated(sole) and key[0] not in links
                declared = Table(
                    key=key or _unique_columns(indexes[place]),
                    generated=key if is_generated else (),
                    links=links,
                )
                is_numbered = sole is not None and isinstance(sole["type"], Integer)
                tables.append(SqlTable(_name(prefix, *place), *place, declared, is_numbered))
    return tables


def _name(prefix: str, schema: str | None, table: str) -> str:
    return table_name(".".join(filter(None, (prefix, schema, table))))


def _is_generated(column: Mapping[str, Any]) -> bool:
    if isinstance(column["type"], Uuid) or column["name"].lower() in _NAMES_OF_GENERATED_KEYS:
        return True
    # SQLite does not say: it numbers any integer key.
    return isinstance(column["type"], Integer) and column.get("autoincrement") is not False


def _links(foreign_keys: Sequence[Mapping[str, Any]], prefix: str) -> dict[str, Link]:
    return {
        key["constrained_columns"][0]: Link(
            table=_name(prefix, key["referred_schema"], key["referred_table"]),
            column=key["referred_columns"][0],
        )
        for key in foreign_keys
        if len(key["constrained_columns"]) == len(key["referred_columns"]) == 1
    }


def _unique_columns(indexes: Sequence[Mapping[str, Any]]) -> tuple[str, ...]:
    """The shortest unique index on plain columns, which stands in for a primary key."""
    unique = [
        tuple(index["column_names"])
        for index in indexes
        if index["unique"]
        and None not in index["column_names"]
        and not any(option.endswith("_where") for option in index.get("dialect_options", {}))
    ]
    return min(unique, key=lambda columns: (len(columns), columns), default=())
