"""What a web session records, and what it charges, through the real host, engine and checker."""

from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import pytest

from practonaut.base.errors import BadInput, Refusal
from practonaut.client.session_client import StoppedBatch
from practonaut.kinds.web.actions import read_action
from practonaut.kinds.web.rows.model import SetupRow
from practonaut.v1.history_pb2 import Actor
from practonaut.v1.host_pb2 import BENCH, FILE, PIXELS, URL, ActRequest
from practonaut.v1.input_pb2 import Click, Input
from practonaut.v1.world_pb2 import Budget
from tests.commands import until
from tests.kinds.web.notes_app import (
    COMMENT_ON_GROCERIES,
    commenting,
    new_comments,
    quick_notes_app,
    world_on,
)
from tests.kinds.web.slow_app import add_slow_app


def test_each_input_is_an_entry_and_only_a_save_changes_rows(owner, agent_on):
    agent = agent_on()
    assert not agent.check().passed

    change = agent.act_batch(commenting("Oats too."))

    assert (change.revision, change.view.url) == (3, "/notes/1")
    assert "Oats too." in change.view.page
    entries = owner.record(agent.id).history.entries
    assert [one.web.action.name for one in entries] == ["goto", "fill", "click"]
    assert [len(one.patch.put) for one in entries] == [0, 0, 1]
    assert entries[2].web.target.name == "Add comment"
    assert agent.finish().passed
    with pytest.raises(Refusal, match="attempt is over"):
        agent.act("back", {})


def test_a_batch_stops_at_its_first_refusal_which_counts_too(owner, agent_on):
    agent = agent_on(budget=Budget(actions=9))
    goto, _, click = commenting("")

    with pytest.raises(StoppedBatch, match="No such button") as stopped:
        agent.act_batch([goto, ("click", {"ref": "No such button"}), click])

    change = stopped.value.change
    assert (change.done, change.revision, change.budget.actions) == (1, 1, 7)
    with pytest.raises(Refusal, match="No such button"):
        agent.act("click", {"ref": "No such button"})
    with pytest.raises(Refusal, match="no undo"):
        agent.undo()
    assert owner.info(agent.id).attempts == 4


def test_a_request_that_is_sent_twice_is_performed_once(owner, agent_on):
    agent = agent_on()
    connection, host = owner.host_connection
    actions = [read_action(*action) for action in commenting("Once.")]
    request = ActRequest(request_id="twice", web_actions=actions)

    first, second = (connection.call(host.Act, request, agent.token) for _ in range(2))

    assert first == second
    assert new_comments(owner.record(agent.id)) == ["Once."]


def test_a_person_may_use_the_mouse_in_any_session_which_is_then_helped(owner, agent_on):
    agent = agent_on()
    link = owner.locate(agent.id, "Groceries", "click")

    screen = owner.as_person(agent.id).send(Input(click=Click(x=link.x, y=link.y)))

    assert screen.screenshot.data.startswith(b"\x89PNG")
    [entry] = owner.record(agent.id).history.entries
    assert (entry.actor.kind, entry.web.target.name) == (Actor.PERSON, "Groceries")
    assert owner.info(agent.id).helped
    # The agent has not seen this page, so it is not given as a change.
    assert not agent.act("fill", {"ref": "Comment", "text": "x"}).view.is_change
    with pytest.raises(Refusal, match="not on the pixels interface"):
        agent.send(Input(key="Enter"))


def test_an_agent_on_pixels_is_not_shown_the_page_as_text(agent_on):
    agent = agent_on(interface=PIXELS)

    assert not agent.observe().HasField("view")
    assert agent.send(Input(key="Tab")).revision == 1
    with pytest.raises(BadInput, match="actions, pixels, url"):
        agent_on(interface=FILE)


def test_changes_through_the_url_become_entries_until_the_finish(owner, agent_on):
    agent = agent_on(interface=URL)
    address = owner.info(agent.id).app_url

    def comment(text):
        opener = build_opener(ProxyHandler({}))
        opener.open(f"{address}/notes/1/comments", f"text={text}".encode()).close()

    comment("Oats+too.")
    until(lambda: owner.info(agent.id).revision == 1)

    assert agent.finish().passed
    with pytest.raises((URLError, ConnectionError)):
        comment("Late.")
    record = owner.record(agent.id)
    assert new_comments(record) == ["Oats too."]
    assert not record.info.helped


def test_a_verdict_waits_for_what_the_app_saves_late(owner, agent_on, tmp_path):
    world = world_on(add_slow_app(tmp_path))
    agent = agent_on(world)

    agent.act("fill", {"ref": "Letter", "text": "Dear Ada"})
    agent.finish()

    record = owner.record(agent.id)
    assert "Dear Ada" in record.history.entries[-1].patch.put[0].value
    assert record.info.attempts == 1
    with pytest.raises(BadInput, match="keeps its data in the browser"):
        agent_on(world, interface=URL)


def test_an_answer_is_the_last_entry_and_its_conditions_stay_hidden(owner, agent_on):
    world = world_on(quick_notes_app(), {"answer": 204})
    world.hide_conditions = True
    agent = agent_on(world)

    assert "204" not in str(agent.observe().conditions)
    verdict = agent.finish(answer=204)

    assert (verdict.passed, list(verdict.conditions)) == (True, [])
    assert owner.record(agent.id).history.entries[-1].web.answer == "204"


def test_a_session_with_no_goal_has_no_verdict(owner, agent_on):
    agent = agent_on(world_on(quick_notes_app()))

    with pytest.raises(Refusal, match="no goal"):
        agent.check()
    agent.finish()

    info = owner.info(agent.id)
    assert info.ended
    assert not info.HasField("verdict")


def test_a_setup_is_written_into_the_seed_of_its_own_sessions_only(agent_on):
    setup = [SetupRow(table="notes", where={"id": 1}, values={"title": "Errands"})]
    agent = agent_on(world_on(quick_notes_app(), COMMENT_ON_GROCERIES, setup=setup))

    assert "Errands" in agent.observe().view.page
    assert "Errands" not in agent_on().observe().view.page
    agent.act_batch(commenting("Oats too."))
    assert agent.finish().passed


def test_a_bench_logs_the_page_in_a_pause_and_at_the_finish(owner, agent_on):
    agent = agent_on(purpose=BENCH)

    agent.act_batch(commenting("Oats too."))
    until(lambda: owner.record(agent.id).calls[0].screenshot.data)
    agent.finish()

    record = owner.record(agent.id)
    assert [call.tool for call in record.calls] == ["act_batch", "finish"]
    assert record.calls[1].screenshot.data.startswith(b"\x89PNG")
    assert not record.HasField("export")
