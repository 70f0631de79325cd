"""Which changed files in a state folder a task would be blind to."""

import pytest

from practonaut.kinds.web.apps.manifest import Manifest
from practonaut.kinds.web.apps.unread_files import changed_content, unread_files

STORES = [{"sql": "sqlite:///{state}/app.db"}, {"files": "media", "exclude": ["thumbs"]}]


@pytest.mark.parametrize(
    ("path", "more", "found"),
    [
        ("uploads/a.txt", {}, "uploads/a.txt"),
        ("uploads/session notes.log.txt", {}, "uploads/session notes.log.txt"),
        ("other.db-wal", {}, "other.db"),
        ("other.db-shm", {}, None),
        ("app.db-wal", {}, None),
        ("media/thumbs/a.png", {}, None),
        ("server.log", {}, None),
        ("flask_session/a1", {}, None),
        ("var/cache/a.txt", {}, None),
        ("uploads/a.txt", {"ignore_files": ["uploads"]}, None),
        ("data/a", {"stores": [{"command": "dump {state}/data"}]}, None),
        ("uploads/a", {"stores": [{"command": "dump {state}/data"}]}, "uploads/a"),
    ],
)
def test_a_file_counts_unless_it_is_read_or_noise(tmp_path, path, more, found):
    manifest = Manifest.model_validate({"name": "a", "start": "a {port}", "stores": STORES, **more})
    (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / path).write_text("new")
    files = unread_files(manifest, tmp_path)
    for before, after in ({}, files), (files, {}):
        changed = changed_content(before, after, ["receipt.txt"])
        assert [*map(str, changed)] == ([found] if found else [])
