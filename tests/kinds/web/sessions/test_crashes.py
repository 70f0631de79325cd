"""What is kept, and what the agent is told, when a process is killed."""

import pytest

from practonaut.base.errors import Outage
from practonaut.client.owner import Owner
from practonaut.kinds.web.actions import read_action
from practonaut.kinds.web.live.folders import Folders
from practonaut.v1.host_pb2 import BENCH, ActRequest
from tests.commands import until
from tests.kinds.web.notes_app import (
    COMMENT_ON_GROCERIES,
    commenting,
    new_comments,
    quick_notes_app,
    recorded_rows,
    world_on,
)
from tests.processes import app_servers, family, is_running, kill


def test_what_was_saved_outlasts_each_kill_and_the_agent_hears_of_the_rest(own_home):
    with Owner() as owner:
        agent = owner.as_agent(owner.open(world_on(quick_notes_app(), COMMENT_ON_GROCERIES)))
        agent.act("check", {"ref": "Dark mode"})
        saved = []
        for victim in "apps", "web browser", "engine_0":
            saved.append(f"Before the kill of {victim}.")
            agent.act_batch([*commenting(saved[-1]), ("fill", {"ref": "Comment", "text": "Gone."})])
            before = owner.info(agent.id)

            kill(victim, owner.group)

            with pytest.raises(Outage, match="Unsaved input"):
                agent.act("click", {"ref": "Add comment"})
            view = agent.observe().view
            assert saved[-1] in view.page
            assert "Gone." not in view.page
            after = owner.info(agent.id)
            assert (after.revision, after.attempts) == (before.revision, before.attempts)

        agent.act("fill", {"ref": "Comment", "text": "Typed before the host's end."})
        kill("host", owner.group)
        agent.act("click", {"ref": "Add comment"})

        record = owner.record(agent.id)
        assert new_comments(record) == [*saved, "Typed before the host's end."]
        assert any(id.startswith("localStorage") for id in recorded_rows(record))
        assert not agent.finish().passed
        servers = app_servers(family(owner.group))
        assert servers
        kill("engine_0", owner.group)
        until(lambda: not any(map(is_running, servers)))


def test_an_input_whose_reply_was_lost_is_not_performed_again(owner, home, agent_on):
    agent = agent_on()
    agent.act_batch(commenting("Once.")[:2])
    # As an engine leaves it when it is killed in the middle of this request.
    Folders(home).of(agent.id).write_note("last_request", "cut short")
    connection, host = owner.host_connection
    request = ActRequest(request_id="cut short", web_actions=[read_action(*commenting("")[2])])

    with pytest.raises(Outage, match="may not have taken effect"):
        connection.call(host.Act, request, agent.token)

    agent.check()
    assert new_comments(owner.record(agent.id)) == []


def test_a_crashed_tab_is_logged_as_an_outage_so_that_a_bench_does_not_blame_the_agent(
    owner, agent_on
):
    agent = agent_on(purpose=BENCH)
    agent.observe()
    kill("web tabs", owner.group)

    until(lambda: "crashed" in " ".join(agent.observe().view.notices), 30)

    assert not agent.finish().passed
    [outage] = [call for call in owner.record(agent.id).calls if call.code == Outage.code]
    assert "crashed" in outage.message
