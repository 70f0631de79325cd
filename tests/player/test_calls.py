"""The calls of the Player's server, with no page."""

import pytest

from practonaut.base.errors import Refusal
from practonaut.kinds.web.apps.registry import remove_app
from practonaut.services.player.calls import calls_for
from practonaut.v1.host_pb2 import BENCH, PRACTICE, RECORDING, Record, Settings
from practonaut.worlds.stored_drafts import DraftStore
from practonaut.worlds.without_goal import world_without_goal
from tests.boards import drawing, step
from tests.commands import until
from tests.kinds.web.notes_app import (
    COMMENT_ON_GROCERIES,
    add_app,
    copy_of_notes,
    quick_notes_app,
    world_on,
)
from tests.kinds.web.slow_app import add_slow_app


@pytest.fixture
def calls(owner):
    return calls_for(owner)


@pytest.fixture
def slow_to_save(tmp_path):
    return add_slow_app(tmp_path).name


def test_a_late_save_reaches_a_recording_whose_tab_was_closed(owner, calls, slow_to_save):
    session = calls["open_app"](slow_to_save)
    calls["act"](session, "fill", {"ref": "Letter", "text": "Dear Ada"})
    until(lambda: "Dear Ada" in str(owner.record(session).history.entries[-1].patch), seconds=15)
    owner.delete(session)


def test_a_take_has_what_the_app_saves_just_after_done(owner, calls, slow_to_save):
    draft = calls["begin_in"](slow_to_save)
    session = calls["draft"](draft)["recording"]["session"]

    calls["act"](session, "fill", {"ref": "Letter", "text": "Dear Ada"})
    (take,) = calls["finish_take"](draft, session, {}, "en")["takes"]

    store = DraftStore(owner.home)
    history = Record.FromString(store.file(store.find(draft), take)).history
    calls["discard"](draft)
    assert "Dear Ada" in str(history.entries[-1].patch)


def test_a_session_on_a_file_named_draft_is_kept_and_listed(owner, calls, tmp_path):
    (tmp_path / "draft").write_bytes(drawing(step("A")))
    id = owner.open(world_without_goal(str(tmp_path / "draft")), Settings(purpose=RECORDING)).id

    calls["drafts"]()

    for purpose in "recording", "all":
        assert [row["id"] for row in calls["sessions"](purpose, id, 1)["rows"]] == [id]
    owner.delete(id)


def test_sessions_are_listed_after_their_app_was_removed(owner, calls, tmp_path):
    app = add_app(copy_of_notes(tmp_path, {'name = "notes"': 'name = "short-lived"'}))
    id = owner.open(world_on(app, COMMENT_ON_GROCERIES), Settings(purpose=PRACTICE)).id
    calls["act"](id, "click", {"ref": "Groceries"})
    owner.suspend(id)
    remove_app(app.name)

    (row,) = calls["sessions"]("practice", id, 1)["rows"]

    assert row["passes"] is None
    owner.delete(id)


def test_a_person_cannot_answer_for_the_agent_of_a_bench(owner, calls):
    id = owner.open(world_on(quick_notes_app(), {"answer": 204}), Settings(purpose=BENCH)).id

    with pytest.raises(Refusal, match="watched, but not changed"):
        calls["web_answer"](id, "204")

    assert not owner.info(id).ended
    owner.delete(id)
