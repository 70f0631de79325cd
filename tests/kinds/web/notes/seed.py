"""Fills an empty state folder with invented sample notes: seed.py STATE."""

import sqlite3
import sys
from contextlib import closing
from pathlib import Path

DATABASE = """
CREATE TABLE folders (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
CREATE TABLE notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    folder_id INTEGER NOT NULL REFERENCES folders (id),
    pinned INTEGER NOT NULL,
    attachment TEXT,
    updated_at REAL NOT NULL
);
CREATE TABLE comments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    note_id INTEGER NOT NULL REFERENCES notes (id) ON DELETE CASCADE,
    text TEXT NOT NULL,
    updated_at REAL NOT NULL
);
CREATE TABLE sessions (token TEXT PRIMARY KEY, user TEXT NOT NULL);
CREATE TABLE visits (id INTEGER PRIMARY KEY, path TEXT NOT NULL, at REAL NOT NULL);

INSERT INTO folders VALUES (1, 'Home'), (2, 'Work'), (3, 'Travel');
INSERT INTO notes VALUES
    (1, 'Groceries', 'Milk, eggs and rye bread.', 1, 0, NULL, 0),
    (2, 'Team meeting', 'Thursday at ten, in room 204.', 2, 1, NULL, 0),
    (3, 'Packing list', 'See the attachment.', 3, 0, 'packing.txt', 0),
    (4, 'Old ideas', 'Nothing here is needed any more.', 2, 0, NULL, 0);
INSERT INTO comments VALUES (1, 2, 'Bring the budget.', 0), (2, 4, 'Agreed.', 0);
"""

state = Path(sys.argv[1])
with closing(sqlite3.connect(state / "notes.db")) as database:
    database.executescript(DATABASE)
(state / "uploads").mkdir()
(state / "uploads" / "packing.txt").write_text("Passport\nCharger\n")
