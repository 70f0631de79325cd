"""A manifest's `[[stores]]`: where an app keeps its state."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Annotated, Literal, Self
from urllib.parse import parse_qsl

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

STATE = "{state}"
BROWSER_TABLES = ("localStorage", "indexedDB")
# The options by which database drivers are given a Unix socket, or its folder.
SOCKET_OPTIONS = ("host", "unix_socket", "unix_sock")
# The endings of a SQLite database and of the files beside it.
SQLITE_SUFFIXES = ("", "-wal", "-shm", "-journal")

StoreKind = Literal["sql", "files", "browser", "command"]

_SQL_URL = re.compile(
    r"(?P<dialect>\w+)(\+\w+)?://([^/]*@)?(?P<host>[^/]*)/(?P<database>[^?]*)(\?(?P<query>.*))?"
)


class StoreSpec(BaseModel):
    """One store. Exactly one of `sql`, `files`, `browser` and `command` is given."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    # A SQLAlchemy URL, whose file or socket is in {state}.
    sql: str | None = None
    # A folder or a file in the state folder.
    files: str | None = None
    # localStorage and IndexedDB.
    browser: bool = False
    # It prints the state as JSON, or as lines of text.
    command: str | None = Field(default=None, min_length=1)
    # The table of `files` or `command`. For `sql`, it goes before each table's name.
    name: str | None = Field(default=None, pattern=r"^[\w-]+$")
    # With `files`: patterns of paths that are not read.
    exclude: tuple[str, ...] = ()
    # With `files`: patterns of paths whose text begins with `field: value` lines.
    fields: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _is_one_store_in_the_state_folder(self) -> Self:
        given = [self.sql, self.files, self.browser or None, self.command]
        if len(given) - given.count(None) != 1:
            raise ValueError("A store needs exactly one of `sql`, `files`, `browser`, `command`.")
        if self.files is None and (self.exclude or self.fields):
            raise ValueError("`exclude` and `fields` are only for a store of `files`.")
        if self.browser and self.name:
            raise ValueError("The browser's tables have fixed names, so leave out `name`.")
        if self.files is not None:
            in_state(self.files)
        if self.sql is not None:
            _require_database_in_state(self.sql)
        return self

    @property
    def kind(self) -> StoreKind:
        if self.sql is not None:
            return "sql"
        if self.files is not None:
            return "files"
        return "browser" if self.browser else "command"

    @property
    def sqlite_file(self) -> PurePosixPath | None:
        """Relative to the state folder. None unless this is a SQLite store."""
        url = _SQL_URL.fullmatch(self.sql or "")
        return in_state(url["database"]) if url and url["dialect"] == "sqlite" else None


def _named_apart(stores: Sequence[StoreSpec]) -> Sequence[StoreSpec]:
    seen = set()
    for store in stores:
        if (store.kind, store.name) in seen:
            raise ValueError(f"There are two stores of `{store.kind}`. Give each its own `name`.")
        seen.add((store.kind, store.name))
    return stores


# All of an app's stores, as a manifest's field.
Stores = Annotated[tuple[StoreSpec, ...], AfterValidator(_named_apart)]


def in_state(path: str) -> PurePosixPath:
    """A path relative to the state folder. It may be written with `{state}/` in front."""
    relative = PurePosixPath("." if path == STATE else path.removeprefix(f"{STATE}/"))
    if relative.is_absolute() or ".." in relative.parts or re.search(r"\{\w+\}", str(relative)):
        raise ValueError(_outside(path, f"{STATE}/uploads"))
    return relative


def _require_database_in_state(text: str) -> None:
    url = _SQL_URL.fullmatch(text)
    if url is None:
        raise ValueError(f'"{text}" is not a database URL, such as "sqlite:///{STATE}/app.db".')
    if url["dialect"] == "sqlite":
        places = [url["database"]]
        example = f"sqlite:///{STATE}/app.db"
    else:
        options = parse_qsl(url["query"] or "")
        if any(name in ("hostaddr", "service") for name, _ in options):
            raise ValueError("A database is reached only by its socket: leave out its address.")
        places = [value for name, value in options if name in SOCKET_OPTIONS]
        example = f"postgresql://app@/app?host={STATE}/run"
    if url["host"] or not places:
        raise ValueError(_outside(text, example))
    for place in places:
        if not f"{place}/".startswith(f"{STATE}/") or "," in place:
            raise ValueError(_outside(text, example))
        in_state(place)


def _outside(given: str, example: str) -> str:
    return (
        f'"{given}" is outside the state folder, where it could be your real data. '
        f'Keep the store in {STATE}, as in "{example}".'
    )
