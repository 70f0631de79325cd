"""Each upload must end up with its own row, whatever the app calls the stored file."""

from dataclasses import replace
from hashlib import sha256

import pytest

from practonaut.base.errors import BadInput
from practonaut.kinds.web.rows.model import Table
from practonaut.worlds.formats import Move
from tests.kinds.web.authoring.test_proposal import OF_A_NOTE, START, Proposed, take

WITH_FILES = replace(
    START, tables={**START.tables, "doc": OF_A_NOTE, "files": Table(key=("path",))}
)
RIGHT = {"iron.txt": "Dry it.", "glass.txt": "No ice."}
SWAPPED = {"iron.txt": "No ice.", "glass.txt": "Dry it."}
WITH_LINE_ENDS = {name: f"{text}\n" for name, text in RIGHT.items()}


def app(path="up/{key}.txt", *, checksum=False, **columns):
    """Gives the rows that it stores for some uploads. `run` goes into the keys that it makes up."""

    def stored(uploads, run):
        rows = {}
        for id, (name, text) in enumerate(uploads.items(), 1):
            digest = sha256(text.encode()).hexdigest()
            parts = {"key": f"{run}{'xy'[id - 1]}", "id": id, "name": name, "digest": digest}
            row = {column: value.format(**parts) for column, value in columns.items()}
            row |= {"sha256": digest} if checksum else {}
            rows[f"doc[{id}]"] = {"id": id, "filename": name, "size": len(text), **row}
            if path:
                file = path.format(**parts)
                rows[f"files[{file}]"] = {"path": file, "text": text.strip()}
        return rows

    return stored


def proposed(stored, uploads=RIGHT):
    moves = [Move(name="upload", params={"name": n, "text": text}) for n, text in uploads.items()]
    first, replay = (
        replace(take(stored(uploads, run), start=WITH_FILES), moves=moves) for run in "ab"
    )
    return Proposed(first, replay=replay)


@pytest.mark.parametrize(
    "stored",
    [
        app(stored_as="{key}.txt"),
        app(stored_as="{key}.txt", checksum=True),
        app(token="{key}"),
        app(url="/media/{key}.txt?v=1"),
        app("up/{key}/file.txt", folder="{key}"),
        app("up/{digest}", stored_as="{digest}"),
        app("up/{key}-{name}"),
        app("up/{name}"),
        app(checksum=True),
        app("", checksum=True),
    ],
)
def test_swapped_contents_fail_and_a_final_line_end_passes(stored):
    goal = proposed(stored)
    assert goal.passes(stored(dict(reversed(RIGHT.items())), "c"))
    assert goal.passes(stored(WITH_LINE_ENDS, "c"))
    assert not goal.passes(stored(SWAPPED, "c"))
    assert not goal.passes(stored(dict(reversed(SWAPPED.items())), "c"))


@pytest.mark.parametrize("path", ["up/{key}.txt", "up/{id}.txt"])
def test_files_that_no_row_names_are_refused_unless_they_cannot_be_mixed_up(path):
    with pytest.raises(BadInput, match="swaps their contents"):
        proposed(app(path))
    for uploads in {"iron.txt": "Dry it."}, dict.fromkeys(RIGHT, "Dry it."):
        assert not proposed(app(path), uploads).passes(
            app(path)(dict.fromkeys(uploads, "Wet it."), "c")
        )
