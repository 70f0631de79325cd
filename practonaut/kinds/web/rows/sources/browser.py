"""localStorage and IndexedDB."""

import json
from collections.abc import Iterator
from typing import Any

import orjson

from practonaut.kinds.web.rows.model import JSON_TABLE, STORED_KEY, BrowserStorage
from practonaut.kinds.web.rows.shaping import Record, as_record
from practonaut.kinds.web.rows.sources.source import Batch, Export, key_value_batches
from practonaut.kinds.web.rows.stores import BROWSER_TABLES


class BrowserSource:
    names: tuple[str, ...] = BROWSER_TABLES

    def version(self) -> None:
        return None

    def batches(self, browser: BrowserStorage) -> Iterator[Batch]:
        storage = orjson.loads(_as_json(browser))
        yield from key_value_batches(
            "localStorage", storage.get("localStorage", {}), is_ordered=True
        )
        for database, stores in storage.get("indexedDB", {}).items():
            for store, pairs in stores.items():
                records = [_record(key, value) for key, value in pairs]
                yield Batch.of(f"indexedDB.{database}.{store}", JSON_TABLE, records)

    def export(self, browser: BrowserStorage) -> Export:
        return Export({"kind": "browser"}, _as_json(browser))


def _record(key: Any, value: Any) -> Record:
    record = as_record(value)
    if isinstance(key, int):
        # A number that is kept beside its record comes from the store's counter.
        record = {"id": key} | record
    return record if record.get("id") == key else record | {STORED_KEY: key}


def _as_json(browser: BrowserStorage) -> bytes:
    """A page's text may hold half of a surrogate pair, which UTF-8 cannot."""
    return json.dumps(browser, ensure_ascii=False).encode(errors="replace")
