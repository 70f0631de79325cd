"""Apps that save on a timer of their page, and whose manifest does not say so."""

import pytest

from tests.kinds.web.notes_app import add_app, world_on

MANIFEST = 'name = "late-saves"\nstatic = "."\n[[stores]]\nbrowser = true'
PAGE = """<!doctype html><title>Draft</title><input aria-label=Draft id=field><script>
const save = () => { if (field.value) localStorage.draft = field.value }; SCRIPT</script>"""
DRAFT = {"added": "localStorage", "values": {"key": "draft", "value": "Dear Ada"}}
SCRIPTS = {
    "debounce": "field.oninput = () => { clearTimeout(window.t); t = setTimeout(save, 1500) }",
    "chain": "field.oninput = () => setTimeout(() => setTimeout(save, 900), 900)",
    "request": "field.oninput = () => setTimeout(() => fetch('/').then(save), 1200)",
    "interval": "setInterval(save, 9000)",
    "loop": "(function again() { save(); setTimeout(again, 1500) })()",
}


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    folder = tmp_path_factory.mktemp("late-saves")
    (folder / "app.toml").write_text(MANIFEST)
    (folder / "index.html").write_text("<!doctype html><title>Drafts</title>")
    for name, script in SCRIPTS.items():
        (folder / f"{name}.html").write_text(PAGE.replace("SCRIPT", script))
    return add_app(folder)


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_verdict_sees_what_a_timer_of_the_page_saves(agent_on, app, name):
    agent = agent_on(world_on(app, DRAFT))

    agent.act("goto", {"path": f"/{name}.html"})
    agent.act("fill", {"ref": "Draft", "text": "Dear Ada"})

    assert agent.finish().passed
