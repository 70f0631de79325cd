"""State folders on disk: swapping one under a server, and sweeping up what a crash left."""

import os
import sqlite3
from contextlib import closing

import pytest

from practonaut.kinds.web.apps.registry import read_app
from practonaut.kinds.web.apps.state import copy_state
from practonaut.kinds.web.live.folders import Folders
from practonaut.kinds.web.live.swapping import swap_state
from practonaut.runtime.home import Home
from tests.kinds.web.notes_app import FOLDER


@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_a_swap_is_seen_by_a_connection_that_stayed_open(tmp_path, journal):
    seed = tmp_path / "seed"
    state = tmp_path / "state"
    (seed / "uploads").mkdir(parents=True)
    (seed / "uploads" / "kept.txt").write_text("seed")
    (seed / "uploads" / "linked.txt").write_text("seed")
    with closing(sqlite3.connect(seed / "notes.db")) as database:
        database.executescript(f"PRAGMA journal_mode={journal}; CREATE TABLE notes (title);")
    copy_state(seed, state)
    (tmp_path / "real.txt").write_text("real")
    (state / "uploads" / "kept.txt").write_text("changed")
    (state / "uploads" / "linked.txt").unlink()
    (state / "uploads" / "linked.txt").symlink_to(tmp_path / "real.txt")
    (state / "cache").mkdir()

    with closing(sqlite3.connect(state / "notes.db", isolation_level=None)) as server:
        server.execute("INSERT INTO notes VALUES ('Mine')")
        swap_state(read_app(FOLDER).manifest, seed, state)
        assert server.execute("SELECT * FROM notes").fetchall() == []

    assert [file.read_text() for file in (state / "uploads").iterdir()] == ["seed", "seed"]
    assert not (state / "cache").exists()
    assert (tmp_path / "real.txt").read_text() == "real"


def test_a_sweep_removes_only_old_folders_that_nobody_wants(tmp_path):
    folders = Folders(Home(tmp_path))
    kept, benched, held, left, new = (folders.new() for _ in range(5))
    for folder in kept, benched, held, left, new:
        folder.write_note("path", "/")
    folders.assign("kept", kept)
    folders.assign("benched", benched)
    benched.write_note("temporary", "yes")

    with held.hold("engine_3"):
        for folder in kept, benched, held, left:
            os.utime(folder.path, (0, 0))
            os.utime(folder.notes, (0, 0))
        folders.sweep()
        assert held.holder == "engine_3"

    assert [one.path.exists() for one in (kept, held, new)] == [True] * 3
    assert [one.path.exists() for one in (benched, left)] == [False] * 2
    assert (folders.of("kept"), folders.of("benched"), held.holder) == (kept, None, "")
