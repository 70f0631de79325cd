"""What a closed tab could not send is sent when that browser next opens the session or draft."""

import pytest
from playwright.sync_api import expect

from practonaut.client.links import player_link
from practonaut.v1.history_pb2 import MODEL_ONLY, REAL_ENGINE
from tests.commands import until
from tests.player.creating import open_create
from tests.player.driving import (
    MODEL,
    TASK,
    drag,
    entries,
    find,
    outage,
    press,
    visit,
    where,
)
from tests.player.kinds.diagram.creating import upload_both


def pull_down(page, place):
    drag(page, place, (place[0], place[1] + 100))


def unsent(page):
    return page.evaluate("Object.keys(localStorage).filter(key => key.startsWith('unsent'))")


def close_despite_the_warning(page):
    with page.expect_event("dialog") as warning:
        page.close(run_before_unload=True)
    with page.expect_event("close"):
        warning.value.accept()


@pytest.mark.parametrize(
    ("task", "label", "mode"),
    [(TASK, "Request", MODEL_ONLY), (MODEL, "Pay invoice", REAL_ENGINE)],
)
def test_edits_from_an_outage_arrive_once_and_in_order(page, owner, join, task, label, mode):
    client = join(task, mode=mode)
    client.act("rename_step", {"id": label, "label": "Mine"})
    expect(entries(page)).to_have_count(1)
    x, y = where(page, client, "Mine")
    with outage(owner):
        pull_down(page, (x, y))
        until(lambda: len(unsent(page)) == 1)
        pull_down(page, (x, y + 100))
        until(lambda: len(unsent(page)) == 2)
        close_despite_the_warning(page)
    tab = page.context.new_page()
    visit(tab, player_link(owner.home, session=client.id))
    expect(entries(tab)).to_have_count(3)
    until(lambda: not unsent(tab))
    assert client.observe().revision == 3
    expect(tab.get_by_role("alert")).to_have_count(0)


def test_a_kept_edit_that_meets_another_change_waits_for_the_person(page, owner, join):
    client = join()
    with outage(owner):
        pull_down(page, where(page, client, "Request"))
        until(lambda: unsent(page))
        close_despite_the_warning(page)
        client.act("move_step", {"id": "Request", "x": 0, "y": -200})
    tab = page.context.new_page()
    visit(tab, player_link(owner.home, session=client.id))
    find(tab, "[role=alert]", "changed at the same moment")
    assert (client.observe().revision, len(unsent(tab))) == (1, 1)
    press(tab, "Apply mine anyway")
    expect(entries(tab)).to_have_count(2)
    until(lambda: not unsent(tab))


def test_an_edit_whose_answer_was_lost_is_not_sent_again(page, owner, join):
    client = join()
    page.route("**/api/edit", lambda route: route.fetch())
    pull_down(page, where(page, client, "Request"))
    expect(entries(page)).to_have_count(1)
    close_despite_the_warning(page)
    client.act("move_step", {"id": "Request", "x": 0, "y": -200})
    tab = page.context.new_page()
    visit(tab, player_link(owner.home, session=client.id))
    until(lambda: not unsent(tab))
    assert client.observe().revision == 2


def test_what_was_typed_into_a_draft_arrives(page, owner):
    open_create(page, owner)
    upload_both(page)
    link = page.url
    with outage(owner):
        page.get_by_label("Title").press_sequentially("Kept")
        page.get_by_label("Title").click()
        find(page, ".banner", "keeps what you type")
        close_despite_the_warning(page)
    tab = page.context.new_page()
    tab.goto(link)
    expect(tab.get_by_label("Title")).to_have_value("Kept")
    assert unsent(tab) == []
