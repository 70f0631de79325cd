"""Gets the raw tables out of an export, which is a zip file with one member for each store."""

import io
import sqlite3
import zipfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import orjson

from practonaut.base.errors import NoVerdict
from practonaut.kinds.web.rows.model import STORED_KEY
from practonaut.kinds.web.rows.profile import Profile, fits
from practonaut.services.checker.kinds.web.reading.cells import decoded, holds_objects

# Two bytes of a SQLite file say whether it has a write-ahead log, which one in memory cannot have.
_JOURNAL_MODE = slice(18, 20)
_WITHOUT_LOG = b"\1\1"
_INDEX_PARTS = {
    *("config", "data", "docsize", "idx", "segdir", "segments", "stat"),
    *("node", "parent", "rowid"),
}


@dataclass(frozen=True)
class RawTable:
    name: str
    records: list[dict[str, Any]]
    key: tuple[str, ...] = ("id",)
    is_list: bool = False


def raw_tables(export: bytes, profile: Profile) -> list[RawTable]:
    try:
        with zipfile.ZipFile(io.BytesIO(export)) as archive:
            return [
                table
                for number, store in enumerate(orjson.loads(archive.read("stores.json")))
                for table in _tables_of(store, archive.read(str(number)), profile)
            ]
    except (zipfile.BadZipFile, sqlite3.Error, KeyError, TypeError, ValueError) as error:
        raise NoVerdict(f"The export of the app's stores cannot be read: {error}") from error


def _tables_of(store: dict[str, Any], data: bytes, profile: Profile) -> Iterator[RawTable]:
    match store["kind"]:
        case "sqlite":
            if data:
                yield from _sqlite_tables(store, data, profile)
        case "dump":
            for table in orjson.loads(data):
                records = [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]
                yield RawTable(table["table"], records, tuple(table["key"]))
        case "files":
            records = [_file_record(file, tuple(store["fields"])) for file in orjson.loads(data)]
            yield RawTable(store["name"], records, ("path",))
        case "browser":
            yield from _browser_tables(orjson.loads(data))
        case "command":
            yield from _printed_tables(store["name"], data.decode())
        case kind:
            raise ValueError(f'"{kind}" is not a kind of store')


def _sqlite_tables(store: dict[str, Any], data: bytes, profile: Profile) -> Iterator[RawTable]:
    image = bytearray(data)
    image[_JOURNAL_MODE] = _WITHOUT_LOG
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(image)
        database.text_factory = lambda text: str(text, "utf-8", "backslashreplace")
        # A virtual table has no page of its own.
        pages = dict(
            database.execute("SELECT name, rootpage FROM sqlite_master WHERE type='table'")
        )
        for table, page in pages.items():
            owner, _, part = table.rpartition("_")
            is_index = not page or (part in _INDEX_PARTS and not pages.get(owner, True))
            name = plain_name(f"{store['name']}.{table}" if store["name"] else table)
            if is_index or table.startswith("sqlite_") or profile.ignores_table(name):
                continue
            cursor = database.execute('SELECT * FROM "{}"'.format(table.replace('"', '""')))
            columns = [column[0] for column in cursor.description]
            records = [dict(zip(columns, row, strict=True)) for row in cursor]
            yield RawTable(name, records, tuple(store["keys"][table]))


def _file_record(file: dict[str, Any], with_fields: tuple[str, ...]) -> dict[str, Any]:
    text = file.get("text")
    if text is None:
        return file
    content = decoded(text)
    has_fields = fits(with_fields, file["path"])
    if has_fields and isinstance(content, list) and [*map(type, content)] == [dict]:
        record = {"path": file["path"]}
        for field, value in content[0].items():
            while field in record:
                field = f"{field}'"
            record[field] = value
        return record
    if not has_fields or not isinstance(content, str):
        return {"path": file["path"], "text" if isinstance(content, str) else "json": content}
    record = dict(file)
    lines = text.split("\n")
    count = 0
    for line in lines:
        field, colon, value = line.partition(":")
        if not colon or not field[:1].strip():
            break
        field = field.rstrip()
        while field in record:
            field = f"{field}'"
        record[field] = value
        count += 1
    record["text"] = "\n".join(lines[count:])
    return record


def _browser_tables(storage: dict[str, Any]) -> Iterator[RawTable]:
    yield from _tables_by_key("localStorage", storage.get("localStorage", {}), is_list=True)
    for database, stores in storage.get("indexedDB", {}).items():
        for store, pairs in stores.items():
            records = []
            for key, value in pairs:
                record = dict(object_of(value))
                if isinstance(key, int):
                    record.setdefault("id", key)
                if record.get("id") != key:
                    record[STORED_KEY] = key
                records.append(record)
            yield RawTable(plain_name(f"indexedDB.{database}.{store}"), records)


def _printed_tables(name: str, output: str) -> Iterator[RawTable]:
    content = decoded(output)
    if isinstance(content, dict):
        yield from _tables_by_key(name, content, is_list=False)
    elif isinstance(content, list):
        yield RawTable(name, list(map(object_of, content)))
    else:
        yield RawTable(name, [{"line": line} for line in output.split("\n") if line.strip()], ())


def _tables_by_key(name: str, stored: dict[str, Any], *, is_list: bool) -> Iterator[RawTable]:
    values = {key: decoded(value) for key, value in stored.items()}
    lists = [key for key, value in values.items() if holds_objects(value)]
    for key in lists:
        yield RawTable(plain_name(f"{name}.{key}"), values.pop(key), is_list=is_list)
    filled = {
        key: value for key, value in values.items() if value or isinstance(value, int | float)
    }
    yield RawTable(name, [{"key": key, "value": value} for key, value in filled.items()], ("key",))


def object_of(value: Any) -> dict[str, Any]:
    return value if type(value) is dict else {"value": value}


def plain_name(table: str) -> str:
    return table.translate(str.maketrans("[]", "()"))
