"""An app whose page holds a frame of its second server, which has a storage of its own."""

import pytest

from tests.kinds.web.notes_app import add_app, world_on

MANIFEST = """
name = "two-origins"
static = "."
[[processes]]
name = "editor"
port = 8000
static = "."
[[stores]]
browser = true
"""
EDITOR = """<!doctype html><input aria-label=Draft id=field oninput="localStorage.draft = value">
<script>field.value = localStorage.draft ?? ""</script>"""
# The second is of another site than the page.
HOSTS = {"editor": "editor.app.localhost", "localhost:8000": "localhost:8000"}


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    folder = tmp_path_factory.mktemp("two-origins")
    (folder / "app.toml").write_text(MANIFEST)
    (folder / "index.html").write_text("<!doctype html><title>Drafts</title>")
    for host in HOSTS.values():
        (folder / f"{host}.html").write_text(f"<iframe src=http://{host}/e.html></iframe>")
    (folder / "e.html").write_text(EDITOR)
    return add_app(folder)


@pytest.fixture(params=HOSTS)
def agent(agent_on, app, request):
    """It has written a draft, as its task asks."""
    draft = {"key": f"{request.param}:draft", "value": "Dear Ada"}
    agent = agent_on(world_on(app, {"added": "localStorage", "values": draft}))
    agent.act("goto", {"path": f"/{HOSTS[request.param]}.html"})
    agent.act("fill", {"ref": "Draft", "text": "Dear Ada"})
    return agent


def test_a_verdict_sees_what_a_second_origin_stores(agent):
    assert agent.finish().passed


def test_a_fork_has_what_a_second_origin_stores(agent_on, agent):
    assert "Dear Ada" in agent_on(fork=agent).observe().view.page
