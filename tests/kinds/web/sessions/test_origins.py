"""An app whose page holds a frame of its second server, which has a storage of its own."""

import pytest

from tests.kinds.web.notes_app import add_app, world_on

MANIFEST = """
name = "two-origins"
static = "."
[[processes]]
name = "editor"
static = "."
[[stores]]
browser = true
"""
EDITOR = """<!doctype html><input aria-label=Draft id=field oninput="localStorage.draft = value">
<script>field.value = localStorage.draft ?? ""</script>"""
DRAFT = {"added": "localStorage", "values": {"key": "editor:draft", "value": "Dear Ada"}}


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    folder = tmp_path_factory.mktemp("two-origins")
    (folder / "app.toml").write_text(MANIFEST)
    (folder / "index.html").write_text("<iframe src=http://editor.app.localhost/e.html></iframe>")
    (folder / "e.html").write_text(EDITOR)
    return add_app(folder)


def test_a_verdict_sees_what_a_second_origin_stores(agent_on, app):
    agent = agent_on(world_on(app, DRAFT))
    agent.act("fill", {"ref": "Draft", "text": "Dear Ada"})
    assert agent.finish().passed


def test_a_fork_has_what_a_second_origin_stores(agent_on, app):
    agent = agent_on(world_on(app, DRAFT))
    agent.act("fill", {"ref": "Draft", "text": "Dear Ada"})
    assert "Dear Ada" in agent_on(fork=agent).observe().view.page
