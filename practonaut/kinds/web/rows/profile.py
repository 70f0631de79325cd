"""The profile: what in an app's stores is not content, and how the rest compares.

A column is named `table.column`. In a pattern, `*` stands for any text.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

Value = str | bool | int | float


def _with_table(column: str) -> str:
    if "." not in column:
        raise ValueError(f'"{column}" names no table. Write "TABLE.{column}", or "*.{column}".')
    return column


def _regular_expression(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f'"{text}" is not a regular expression: {error}.') from error
    return text


def _as_list(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


Column = Annotated[str, AfterValidator(_with_table)]
RegularExpression = Annotated[str, AfterValidator(_regular_expression)]
Alternatives = Annotated[tuple[Value, ...], BeforeValidator(_as_list)]


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class RowFilter(_Entry):
    """Rows that fit all of `where`, unless they also fit all of `unless`.

    Each maps a column to a value, a pattern or a list of them. `""` fits an empty column.
    """

    table: str
    where: dict[str, Alternatives] = {}
    unless: dict[str, Alternatives] = {}

    @model_validator(mode="after")
    def _picks_rows(self) -> Self:
        if not self.where and not self.unless:
            raise ValueError("Give `where` or `unless`, or list the table in `ignore_tables`.")
        return self


class TextRule(_Entry):
    """How some columns' text is tidied before it is compared. The steps run in this order."""

    columns: Annotated[tuple[Column, ...], BeforeValidator(_as_list), Field(min_length=1)]
    # Whatever matches is cut out, such as a random key inside HTML.
    remove: Annotated[tuple[RegularExpression, ...], BeforeValidator(_as_list)] = ()
    collapse_spaces: bool = False
    ignore_case: bool = False
    # The text is a set of whatever matches, such as tags, whose order does not matter.
    set_of: RegularExpression | None = None


class Profile(_Entry):
    ignore_tables: tuple[str, ...] = ()
    ignore_columns: tuple[Column, ...] = ()
    ignore_rows: tuple[RowFilter, ...] = ()
    # For a table: the columns that tell its rows apart, in place of its own key.
    keys: dict[str, Annotated[tuple[str, ...], BeforeValidator(_as_list)]] = {}
    # For a table that keeps versions: of the rows with one key, only the highest here counts.
    latest: dict[str, str] = {}
    # Ids that the app makes up, besides those that the store declares.
    generated: tuple[Column, ...] = ()
    # What the app works out by itself, such as a slug: free in a new row, guarded in the others.
    derived: tuple[Column, ...] = ()
    # Foreign keys that the store does not declare, from one column to another.
    links: dict[Column, Column] = {}
    # What a form fills in where a column is empty. An empty column reads as this.
    defaults: dict[Column, Value] = {}
    text: tuple[TextRule, ...] = ()
    # JSON objects that map ids to records. Their records become rows, as those of a list do.
    maps: tuple[Column, ...] = ()

    @model_validator(mode="after")
    def _versions_have_keys(self) -> Self:
        for table in self.latest:
            if table not in self.keys:
                raise ValueError(
                    f'`latest` names "{table}", so `keys` must say what its versions have in '
                    f'common, such as keys = {{ "{table}" = ["name"] }}.'
                )
        return self

    def ignores_table(self, table: str) -> bool:
        return covers(self.ignore_tables, table)

    def ignores_column(self, table: str, column: str) -> bool:
        return covers(self.ignore_columns, f"{table}.{column}")

    def is_derived(self, table: str, column: str) -> bool:
        return covers(self.derived, f"{table}.{column}")


@lru_cache(maxsize=2**16)
def covers(patterns: tuple[str, ...], name: str) -> bool:
    """Whether a pattern fits this table or column, or the one that it was unpacked from."""
    return fits(patterns, name) or fits(tuple(f"{pattern}.*" for pattern in patterns), name)


def fits(patterns: tuple[str, ...], text: str) -> bool:
    return bool(patterns) and _compiled(patterns).fullmatch(text) is not None


def columns_of(table: str, names: Iterable[str]) -> dict[str, str]:
    """Of names like `table.column` and `*.column`, those of this table, each with its column."""
    return {
        name: name.removeprefix(prefix)
        for name in names
        for prefix in (f"{table}.", "*.")
        if name.startswith(prefix)
    }


@lru_cache(maxsize=1024)
def _compiled(patterns: tuple[str, ...]) -> re.Pattern[str]:
    # Not fnmatch, to which the brackets in a name or a title would mean something.
    alternatives = (".*".join(map(re.escape, pattern.split("*"))) for pattern in patterns)
    return re.compile("|".join(alternatives), re.DOTALL)
