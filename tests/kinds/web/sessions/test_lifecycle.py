"""Resets, forks and suspensions, and that sessions are apart and leave nothing behind."""

import pytest

from practonaut.base.errors import Outage, Refusal, Unavailable
from practonaut.kinds.web.live.folders import Folders
from practonaut.v1.host_pb2 import BENCH, RECORDING, Settings
from tests.kinds.web.notes_app import (
    COMMENT_ON_GROCERIES,
    add_app,
    commenting,
    copy_of_notes,
    new_comments,
    notes_app,
    quick_notes_app,
    recorded_rows,
    world_on,
)

LEAVING_TRACES = [
    *commenting("Mine."),
    ("check", {"ref": "Dark mode"}),
    ("upload", {"ref": "Attachment", "name": "mine.txt", "text": "Mine."}),
    ("click", {"ref": "Save"}),
]


@pytest.mark.parametrize("app", [notes_app, quick_notes_app])
def test_resets_bring_back_the_start_in_every_store(owner, agent_on, app):
    agent = agent_on(world_on(app(), COMMENT_ON_GROCERIES))
    first_page = agent.observe().view.page
    start = recorded_rows(owner.record(agent.id))
    agent.act_batch(LEAVING_TRACES)
    assert len(recorded_rows(owner.record(agent.id))) == len(start) + 3

    # The second gets the server and the tab that the first gave back.
    for _ in range(2):
        assert agent.reset().view.page == first_page
        assert recorded_rows(owner.record(agent.id)) == start

    assert "Mine." not in agent.act_batch(commenting("Oats too.")).view.page
    assert agent.finish().passed


def test_a_fork_goes_on_from_the_same_page_and_then_goes_its_own_way(owner, agent_on):
    parent = agent_on()
    parent.act_batch([*commenting("Shared."), ("check", {"ref": "Dark mode"})])

    fork = agent_on(fork=parent)

    assert fork.observe().view.url == "/notes/1"
    assert recorded_rows(owner.record(fork.id)) == recorded_rows(owner.record(parent.id))
    assert "Of the fork." in fork.act_batch(commenting("Of the fork.")).view.page
    assert "Of the fork." not in parent.act_batch(commenting("Of the parent.")).view.page
    assert new_comments(owner.record(fork.id)) == ["Shared.", "Of the fork."]
    assert not fork.finish().passed
    assert "Shared." not in agent_on(fork=parent, revision=0).act(*commenting("")[0]).view.page
    with pytest.raises(Refusal, match="only its latest state"):
        agent_on(fork=parent, revision=2)


@pytest.mark.parametrize("app", [notes_app, quick_notes_app])
def test_a_suspended_session_is_taken_up_where_it_was(owner, home, agent_on, app):
    agent = agent_on(world_on(app(), COMMENT_ON_GROCERIES))
    agent.act_batch(commenting("Oats too."))

    owner.suspend(agent.id)

    assert not Folders(home).of(agent.id).holder
    view = agent.observe().view
    assert (view.url, list(view.notices)) == ("/notes/1", [])
    assert "Oats too." in view.page
    assert agent.finish().passed


def test_state_goes_with_its_session_and_at_the_end_of_a_bench_run(owner, home, agent_on):
    folders = Folders(home)
    kept = owner.as_agent(owner.open(world_on(quick_notes_app(), COMMENT_ON_GROCERIES)))
    benched = agent_on(purpose=BENCH)
    for agent in kept, benched:
        agent.act(*commenting("")[0])
        agent.finish()
    folder = folders.of(kept.id)

    assert folder.state.exists()
    assert folders.of(benched.id) is None
    with pytest.raises(Refusal, match="state is gone"):
        agent_on(fork=benched)
    owner.delete(kept.id)
    assert folders.of(kept.id) is None
    assert not folder.path.exists()


def test_an_app_that_no_longer_starts_is_an_outage_with_its_log(owner, tmp_path):
    world = world_on(add_app(copy_of_notes(tmp_path, {'"notes"': '"breaking"'})))
    (tmp_path / "server.py").write_text("print('chatter ' * 500); exit('No licence key.')")

    with pytest.raises(Outage, match=r"(?s)breaking did not start.*No licence key\."):
        owner.open(world, Settings(purpose=RECORDING))

    assert owner.sessions(text="breaking/") == []


def test_a_wrong_password_is_named_with_the_page_that_it_led_to(tmp_path):
    folder = copy_of_notes(tmp_path, {'"notes"': '"locked"', 'text = "notes"': 'text = "wrong"'})

    with pytest.raises(Unavailable, match=r"(?s)Cannot log in to locked.*Wrong user or password"):
        add_app(folder)


def test_a_world_from_another_seed_is_an_outage_and_not_a_failed_run(owner):
    world = world_on(quick_notes_app(), COMMENT_ON_GROCERIES)
    world.document = world.document.replace(b"Old ideas", b"New ideas")

    with pytest.raises(Outage, match=r"no longer starts with the rows.*notes\[4\]"):
        owner.open(world)


@pytest.mark.parametrize("is_added_again", [True, False])
def test_no_server_from_before_an_edit_gets_a_new_session(agent_on, tmp_path, is_added_again):
    name = f"edited-{is_added_again}".lower()
    folder = copy_of_notes(tmp_path, {'"notes"': f'"{name}"\nlive_swap = true'})
    world = world_on(add_app(folder))
    agent = agent_on(world)
    # The first server now waits for another session.
    assert "All notes" in agent.reset().view.page

    server = folder / "server.py"
    server.write_text(server.read_text().replace("All notes", "Every note"))
    if is_added_again:
        add_app(folder)

    assert "Every note" in agent_on(world).observe().view.page
    for _ in range(2):
        assert "Every note" in agent.reset().view.page
