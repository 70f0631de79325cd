"""The sample app in `notes/`, added to a home, and sessions on it."""

import json
from pathlib import Path
from shutil import copytree

from practonaut.history.parts import apply_changes, changes_of
from practonaut.kinds.web.apps.findings import Findings, record_findings
from practonaut.kinds.web.apps.registry import app_named, app_names, read_app, register
from practonaut.kinds.web.goals.language import RowGoal
from practonaut.kinds.web.live.preparing import prepare, start_of
from practonaut.kinds.web.rows.model import Snapshot, table_of
from practonaut.runtime.home import Home
from practonaut.v1.world_pb2 import World

FOLDER = Path(__file__).parent / "notes"
COMMENT_ON_GROCERIES = {"added": "comments", "values": {"note_id": 1, "text": "Oats too."}}


def notes_app():
    """As `apps add` leaves it: each session gets a new server and a new tab."""
    return app_named("notes") if "notes" in app_names() else add_app(FOLDER)


def quick_notes_app():
    """The same app as "quick-notes", whose servers and tabs are used again."""
    if "quick-notes" not in app_names():
        folder = copy_of_notes(
            Home.default().folder("quick-notes"),
            {'name = "notes"': 'name = "quick-notes"\nlive_swap = true'},
        )
        record_findings(add_app(folder), Findings(swap_leaks=False, tab_leaks=False))
    return app_named("quick-notes")


def copy_of_notes(folder, replacements):
    """With some texts of its manifest replaced."""
    copytree(FOLDER, folder, dirs_exist_ok=True)
    manifest = (folder / "app.toml").read_text()
    for old, new in replacements.items():
        assert old in manifest
        manifest = manifest.replace(old, new, 1)
    (folder / "app.toml").write_text(manifest)
    return folder


def add_app(folder):
    app = read_app(folder)
    prepare(app)
    register(app)
    return app_named(app.name)


def world_on(app, *conditions, setup=()):
    """With no conditions it has no goal."""
    goal = RowGoal.from_fields(conditions).to_json() if conditions else ""
    return World(
        task=f"{app.name}/sample",
        app=app.name,
        language="en",
        prompt="Do as the test says.",
        document=start_of(app, setup),
        row_goal=goal,
    )


def commenting(text, note=1):
    """The actions that add a comment."""
    return [
        ("goto", {"path": f"/notes/{note}"}),
        ("fill", {"ref": "Comment", "text": text}),
        ("click", {"ref": "Add comment"}),
    ]


def recorded_rows(record):
    """The rows at the end of a session's history."""
    parts = Snapshot.from_bytes(record.world.document).parts()
    for entry in record.history.entries:
        apply_changes(parts, changes_of(entry.patch))
    return {id: json.loads(row) for id, row in parts.items()}


def new_comments(record):
    start = Snapshot.from_bytes(record.world.document).rows
    rows = recorded_rows(record).items()
    return [row["text"] for id, row in rows if table_of(id) == "comments" and id not in start]
