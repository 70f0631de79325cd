"""The frozen login of an app has expired by the time that a session opens, or expires in it."""

import json
import time

import pytest

import practonaut
from practonaut.base.errors import Outage, Refusal, Unavailable
from practonaut.gym.episodes import Episode, EpisodeSettings
from practonaut.gym.rollouts import Rollout
from practonaut.kinds.web.apps.launching import AppFailure
from practonaut.kinds.web.live.login import BRIEF_RUN_SECONDS
from practonaut.v1.host_pb2 import BENCH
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
window.leave = () => { document.cookie = "era="; location = "/" };
const app = "<button>New note</button><button onclick=leave()>Sign out</button>";
document.body.innerHTML = document.cookie === `era=${era}` ? app : `FORM`;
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


@pytest.mark.parametrize(
    ("expires", "actions", "is_outage"),
    [
        (True, [("goto", {"path": "/"})], True),
        (False, [("goto", {"path": "/"})], False),
        (False, [("click", {"ref": "Sign out"})], False),
    ],
)
def test_a_login_that_expires_in_a_bench_run_is_not_the_agents_fault(
    agent_on, owner, tmp_path, expires, actions, is_outage
):
    app = app_with(tmp_path, f"ends-{len(str(actions))}-{expires:d}", *LOGINS["password-only"])
    agent = agent_on(world_on(app, {"answer": 3}), purpose=BENCH)
    agent.observe()
    if expires:
        (tmp_path / "era").write_text("second")
    agent.act_batch(actions)
    agent.finish()

    causes = [call.message for call in owner.record(agent.id).calls if call.code == Outage.code]
    assert ["login" in cause for cause in causes] == [True] * is_outage


def test_an_expiry_is_noticed_though_the_page_does_not_show_it(agent_on, owner, tmp_path):
    app = app_with(tmp_path, "ends-unseen", *LOGINS["password-only"])
    agent = agent_on(world_on(app, {"answer": 3}), purpose=BENCH)
    agent.observe()
    (tmp_path / "era").write_text("second")
    time.sleep(BRIEF_RUN_SECONDS)
    agent.finish()

    assert any(call.code == Outage.code for call in owner.record(agent.id).calls)


def test_a_login_that_expires_in_training_is_an_error_and_no_reward_of_0(owner, tmp_path):
    (folder := tmp_path / "app").mkdir()
    app = app_with(folder, "ends-in-training", *LOGINS["password-only"])
    (task := tmp_path / "task" / "world").mkdir(parents=True)
    world = {"format": 2, "app": app.name, "title": "Say", "prompt": "Say 3."}
    (task / "world.json").write_text(json.dumps(world | {"conditions": [{"answer": 3}]}))
    name = str(task.parent)
    episode, rollout = Episode(EpisodeSettings(name, max_actions=1), 0), Rollout(name)
    with (
        episode.session,
        practonaut.open_session(name) as failing,
        practonaut.open_session(name) as passing,
    ):
        (folder / "era").write_text("second")
        time.sleep(BRIEF_RUN_SECONDS)
        with pytest.raises(Unavailable, match="login ended"):
            episode.step({"name": "goto", "params": {"path": "/"}})
        with pytest.raises(Unavailable, match="login ended"):
            rollout.reward()
        with pytest.raises(Refusal, match="login ended") as refusal:
            failing.finish()
        assert refusal.value.code == Outage.code
        assert passing.finish(answer=3).passed
