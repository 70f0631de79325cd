"""Web sessions in numbers, when idle, and across engines."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from practonaut.client.owner import Owner
from practonaut.kinds.web.live.folders import Folder, Folders
from practonaut.v1.host_pb2 import BENCH, Settings
from tests.commands import until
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
from tests.processes import kill
from tests.soak import soak

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("app", [notes_app, quick_notes_app])
def test_sixteen_sessions_see_neither_each_other_nor_those_before_them(own_home, app):
    world = world_on(app(), COMMENT_ON_GROCERIES)

    def run(number):
        mark = f"Mark {number}."
        agent = owner.as_agent(owner.open(world, Settings(purpose=BENCH)))
        assert "checked" not in agent.observe().view.page
        upload = ("upload", {"ref": "Attachment", "name": f"{number}.txt", "text": mark})
        dark = ("check", {"ref": "Dark mode"})
        agent.act_batch([*commenting(mark), dark, upload, ("click", {"ref": "Save"})])
        agent.act(*commenting("")[0])
        assert agent.observe().view.page.count("Mark ") == 1
        # The checker reads the stores itself, so the history cannot hide a stray row.
        agent.finish()
        record = owner.record(agent.id)
        assert new_comments(record) == [mark]
        assert sum(id.startswith("files[uploads/") for id in recorded_rows(record)) == 2

    with Owner() as owner, ThreadPoolExecutor(16) as threads:
        list(threads.map(run, range(32)))
        owner.group.stop()

    # A folder that was being made ready for a later session may be left, until the next sweep.
    assert list((own_home.root / "web/sessions").iterdir()) == []
    left = (file for file in (own_home.root / "web").rglob("*") if file.is_file())
    assert [file for file in left if b"Mark " in file.read_bytes()] == []


def test_an_idle_session_gives_up_its_app_and_wakes_where_it_was(own_home, monkeypatch):
    world = world_on(notes_app(), COMMENT_ON_GROCERIES)
    monkeypatch.setenv("PRACTONAUT_IDLE_SECONDS", "5")
    with Owner() as owner:
        owner.group.hold()
        agent = owner.as_agent(owner.open(world))
        agent.act_batch(commenting("Oats too."))

        until(lambda: not Folders(own_home).of(agent.id).holder)

        view = agent.observe().view
        assert "Oats too." in view.page
        assert "Unsaved input" in view.notices[0]
        assert agent.finish().passed


def test_a_new_host_finds_each_session_in_the_engine_that_runs_it(own_home):
    world = world_on(quick_notes_app(), COMMENT_ON_GROCERIES)
    with Owner() as owner:
        owner.group.ensure(engines=2)
        agents = [owner.as_agent(owner.open(world)) for _ in range(4)]
        assert len({Folders(own_home).of(agent.id).holder for agent in agents}) == 2
        for agent in agents:
            agent.act_batch(commenting("Oats too.")[:2])

        kill("host", owner.group)

        for agent in reversed(agents):
            agent.act(*commenting("")[2])
            assert agent.finish().passed


def test_an_app_that_forgets_logins_when_it_restarts_is_logged_in_to_each_time(owner, tmp_path):
    folder = copy_of_notes(tmp_path, {'"notes"': '"forgetful"'})
    server = folder / "server.py"
    forgetting = 'sqlite3.connect(STATE / "notes.db").executescript("DELETE FROM sessions")\n'
    server.write_text(server.read_text().replace("PAGES = {", forgetting + "PAGES = {"))
    agent = owner.as_agent(owner.open(world_on(add_app(folder), COMMENT_ON_GROCERIES)))

    agent.act_batch(commenting("Oats too."))
    owner.suspend(agent.id)

    assert "Oats too." in agent.observe().view.page
    assert agent.finish().passed


def test_a_session_logs_in_again_if_the_frozen_login_has_expired(owner, tmp_path):
    app = add_app(copy_of_notes(tmp_path, {'"notes"': '"expiring"'}))
    world = world_on(app, COMMENT_ON_GROCERIES)
    # A browser drops its cookies when they expire.
    seed = Folder(app.frozen)
    seed.save_browser_state(seed.browser_state() | {"cookies": []})

    agent = owner.as_agent(owner.open(world))

    agent.act_batch(commenting("Oats too."))
    assert agent.finish().passed


def test_a_short_soak_of_web_sessions_loses_and_doubles_nothing(own_home):
    assert soak(sessions=2, actions=3000, kills=12, web_sessions=3).faults == []
