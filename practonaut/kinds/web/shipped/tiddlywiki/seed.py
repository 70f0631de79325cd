"""Writes a wiki folder from the invented records in `sample/`: seed.py FOLDER."""

import csv
import json
import re
import sys
import tomllib
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

SAMPLE = Path(__file__).with_name("sample")
NOTEBOOK = tomllib.loads((SAMPLE / "notebook.toml").read_text(encoding="utf-8"))
FIRST_DAY = datetime(2025, 3, 1, 9, 30)
BETWEEN_NOTES = timedelta(hours=29)
WIKI = {
    "description": "A sample notebook",
    "plugins": ["tiddlywiki/tiddlyweb", "tiddlywiki/filesystem"],
    "themes": ["tiddlywiki/vanilla", "tiddlywiki/snowwhite"],
}

Tiddler = dict[str, str]


def tiddlers() -> Iterator[Tiddler]:
    """Each table's rows, with the fields that all of its rows share. Then the single notes."""
    for table, shared in NOTEBOOK["tables"].items():
        with (SAMPLE / f"{table}.csv").open(encoding="utf-8", newline="") as file:
            for record in csv.DictReader(file, delimiter="|", quoting=csv.QUOTE_NONE):
                yield shared | record
    for title, fields in NOTEBOOK["notes"].items():
        yield {"title": title} | fields


def write(tiddler: Tiddler, saved: datetime, folder: Path) -> None:
    stamp = saved.strftime("%Y%m%d%H%M%S000")
    fields = tiddler | {"created": stamp, "modified": stamp, "modifier": "robin"}
    text = fields.pop("text").strip()
    header = "".join(f"{name}: {value}\n" for name, value in sorted(fields.items()) if value)
    name = re.sub(r"[/:]", "_", fields["title"])
    (folder / f"{name}.tid").write_text(f"{header}\n{text}", encoding="utf-8")


def main() -> None:
    wiki = Path(sys.argv[1])
    (wiki / "tiddlywiki.info").write_text(json.dumps(WIKI), encoding="utf-8")
    (wiki / "tiddlers").mkdir()
    for number, tiddler in enumerate(tiddlers()):
        write(tiddler, FIRST_DAY + number * BETWEEN_NOTES, wiki / "tiddlers")


if __name__ == "__main__":
    main()
