"""The frozen login of an app has expired by the time that a session opens."""

import pytest

from practonaut.kinds.web.apps.launching import AppFailure
from tests.kinds.web.notes_app import add_app, world_on

MANIFEST = """
name = "NAME"
static = "."
[login]
actions = [ACTIONS]
[[stores]]
browser = true
"""
# A login lasts until the file `era` changes.
PAGE = """<!doctype html><body><script type=module>
const era = await (await fetch("/era")).text();
window.enter = () => { document.cookie = `era=${era}`; location = "/" };
document.body.innerHTML = document.cookie === `era=${era}` ? "<button>New note</button>" : `FORM`;
</script>"""
FILL = '{ name = "fill", params = { ref = "Key", text = "demo" } },'
CLICK = '{ name = "click", params = { ref = "Enter" } },'
BUTTON = "<button onclick=enter()>Enter</button>"
PASSWORD = "<input type=password aria-label=Key>"
LOGINS = {
    "password-only": (PASSWORD + BUTTON, FILL + CLICK),
    "name-only": ("<input aria-label=Key>" + BUTTON, FILL + CLICK),
    "button-only": (BUTTON, CLICK),
}


def app_with(folder, name, form, actions):
    (folder / "app.toml").write_text(MANIFEST.replace("NAME", name).replace("ACTIONS", actions))
    (folder / "index.html").write_text(PAGE.replace("FORM", form))
    (folder / "era").write_text("first")
    return add_app(folder)


@pytest.mark.parametrize("name", LOGINS)
def test_a_session_logs_in_again_whatever_the_login_asks_for(agent_on, tmp_path, name):
    app = app_with(tmp_path, name, *LOGINS[name])
    (tmp_path / "era").write_text("second")

    assert "New note" in agent_on(world_on(app)).observe().view.page


def test_an_app_that_turns_down_its_only_password_is_refused(tmp_path):
    with pytest.raises(AppFailure, match="login form is still shown"):
        app_with(tmp_path, "wrong-password", PASSWORD + "<button>Enter</button>", FILL + CLICK)
