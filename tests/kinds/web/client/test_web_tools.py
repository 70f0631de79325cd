"""What an agent, or a Python program, sees and does in a web app."""

import json
import pickle

import gymnasium
import pytest

import practonaut.gym  # noqa: F401 (it registers the environment)
from practonaut import Refusal, open_app, open_session
from practonaut.base.errors import BadInput
from practonaut.client.briefs import brief
from practonaut.client.toolset import tools_for
from practonaut.kinds.web.page_text import controls_in
from practonaut.v1.host_pb2 import ACTIONS, PIXELS, URL
from practonaut.worlds.library import LIBRARY
from tests.commands import run
from tests.kinds.web.client.notes_tasks import TASKS, move
from tests.kinds.web.notes_app import commenting, new_comments, quick_notes_app

PLAYWRIGHT_MCP_CHARACTERS = 23_000


@pytest.mark.parametrize("interface", [ACTIONS, PIXELS, URL])
def test_the_tools_are_short_and_speak_of_no_board(interface):
    tools = tools_for("trac", interface)
    text = json.dumps([[tool.name, tool.description, tool.schema] for tool in tools.values()])
    assert len(text) < PLAYWRIGHT_MCP_CHARACTERS / 4
    assert "board" not in text + brief("trac", "Do it.")
    assert "undo" not in tools
    assert "answer" in tools["finish"].schema["properties"]


def test_an_agent_reads_the_page_acts_by_its_ids_and_passes(tasks):
    with open_session(tasks / "add") as session:
        seen = session.call("observe").data
        assert seen["url"] == "/"
        [ref] = [one.ref for one in controls_in(seen["page"]) if one.name == "New note"]
        form = session.call("act", move("click", ref=ref)).data
        assert form["url"] == "/notes/new"
        filled = session.call("act", move("fill", ref="Title", text="Visa")).data
        assert "Visa" in filled["changes"]
        assert "Attachment" not in filled["changes"]
        assert not session.call("check_result").data["passed"]
        assert session.call("look").picture.data.startswith(b"\x89PNG")
        session.call("act_batch", {"actions": TASKS["add"]["reference"][2:]})
        assert session.call("check_result").data["passed"]
        assert session.call("reset").data["url"] == "/"
        assert not session.call("finish").data["passed"]


def test_a_batch_of_inputs_works_on_a_page_too(tasks):
    inputs = [
        move("key", keys="Control+l"),
        move("type", text="/notes/new"),
        move("key", keys="Enter"),
    ]
    with open_session(tasks / "add", interface="pixels", budget={"actions": 5}) as session:
        before = session.call("screenshot").picture.data
        reply = session.call("input_batch", {"inputs": inputs})
        assert reply.data == {"revision": 3, "budget": {"actions": 2}}
        assert reply.picture.data != before


def test_a_batch_says_how_far_it_got_and_keeps_that(tasks):
    batch = [move("goto", path="/notes/1"), move("click", ref="Nothing"), {"name": "back"}]
    with open_session(tasks / "delete") as session:
        reply = session.call("act_batch", {"actions": batch})
        assert reply.is_error
        assert (reply.data["done"], reply.data["url"]) == (1, "/notes/1")
        assert "stopped at action 2" in reply.data["error"]["message"]
        with pytest.raises(Refusal, match="stopped at action 2") as stopped:
            session.act_batch(batch)
        assert pickle.loads(pickle.dumps(stopped.value)).done == 1
        with pytest.raises(Refusal, match="reset"):
            session.undo()


@pytest.mark.parametrize(("answer", "passed"), [(204, True), ("204", True), ({205}, False)])
def test_finish_takes_an_answer_that_the_agent_is_never_shown(tasks, answer, passed):
    with open_session(tasks / "ask") as session:
        assert session.call("observe").data["task"]["conditions"] == []
        assert session.finish(answer=answer).passed == passed


def test_a_session_without_a_goal_is_kept_and_can_be_exported(owner, tmp_path):
    with open_app(quick_notes_app().name) as session:
        session.act_batch(commenting("Oats too."))
        with pytest.raises(Refusal, match="no goal"):
            session.check()
    assert new_comments(owner.record(session.id)) == ["Oats too."]
    run("sessions", "export", session.id, "--out", tmp_path / "out")
    assert "Groceries" in (tmp_path / "out/start.json").read_text()
    assert "Oats too." in (tmp_path / "out/history.json").read_text()
    owner.delete(session.id)


def test_a_diagrams_file_opens_as_an_app_and_stays_as_it_is():
    file = LIBRARY / "excalidraw/connect/world/start.excalidraw"
    before = file.read_bytes()
    with open_app(file, keep=False) as session:
        session.act("connect", {"from": "Request", "to": "Approve"})
        seen = session.observe()
        assert (len(seen.board.arrows), len(seen.conditions)) == (2, 0)
    assert file.read_bytes() == before


def test_a_wrong_app_or_interface_is_named(tasks):
    with pytest.raises(BadInput, match=r'no app "trak". Did you mean "trac"'):
        open_app("trak")
    with pytest.raises(BadInput, match=r'no interface "file". It has: actions, pixels, url'):
        open_session(tasks / "add", interface="file")
    with pytest.raises(BadInput, match='excalidraw has no interface "url"'):
        open_session("excalidraw/connect", interface="url")


def test_an_episode_pays_for_the_right_answer(tasks):
    with gymnasium.make("Practonaut-v0", task=tasks / "ask") as env:
        env.reset(seed=0)
        observation, reward, done, _, _ = env.step(move("click", ref="Team meeting"))
        assert "room 204" in json.loads(observation)["page"]
        assert (reward, done) == (0, False)
        assert env.step(move("finish", answer="204"))[1:3] == (1, True)
