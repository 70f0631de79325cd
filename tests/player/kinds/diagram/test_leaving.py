"""Leaving a session writes what the person did and nothing else, in Chromium and in Firefox."""

from tests.boards import seen
from tests.commands import until
from tests.player.driving import (
    MODEL,
    TASK,
    click,
    drag,
    find,
    labels,
    outage,
    retype,
    spot,
    texts,
    wait_for_board,
    where,
)

A_STEP_OF = {TASK: "Request", MODEL: "Invoice check"}


def show_sessions(page):
    click(page, "nav a", "Sessions")
    find(page, "h1", "Sessions")


def come_back(page):
    page.go_back()
    wait_for_board(page)


def pull_down(page, place):
    drag(page, place, (place[0], place[1] + 150))


def test_leaving_keeps_the_board_and_a_label_that_is_being_typed(any_page, join):
    page = any_page
    for task, label in A_STEP_OF.items():
        client = join(task)
        find(page, ".variant", task)
        start = labels(client)
        show_sessions(page)
        come_back(page)
        page.mouse.click(*spot(page, 350, 250))
        page.go_forward()
        find(page, "h1", "Sessions")
        come_back(page)
        page.mouse.click(*where(page, client, label))
        page.reload()
        wait_for_board(page)
        assert client.observe().revision == 0

        retype(page, where(page, client, label), "Half")
        page.go_forward()
        find(page, "h1", "Sessions")
        come_back(page)
        find(page, ".history li", "Rename: Half")
        retype(page, where(page, client, "Half"), "Whole")
        click(page, "button", "Next variant")
        find(page, ".variant", "seed 1")
        come_back(page)
        assert (client.observe().revision, labels(client)) == (2, start - {label} | {"Whole"})


def test_a_reload_asks_first_and_unsent_edits_outlast_leaving(any_page, owner, join):
    page, client, asked = any_page, join(), []
    places = [where(page, client, label) for label in ("Request", "Archive")]
    page.on("dialog", lambda dialog: asked.append(dialog.dismiss()))

    def try_to_reload():
        asked.clear()
        page.evaluate("() => void setTimeout(() => location.reload())")
        until(lambda: texts(page, "h1") and asked)

    retype(page, where(page, client, "Approve"), "Half")
    try_to_reload()
    find(page, ".history li", "Rename: Half")
    with outage(owner):
        find(page, "[role=alert]", "cannot be reached")
        for place in places:
            pull_down(page, place)
        try_to_reload()
        show_sessions(page)
        try_to_reload()
    come_back(page)
    find(page, ".history li", "Move: Archive")
    assert texts(page, ".history li div") == ["Move: Archive", "Move: Request", "Rename: Half"]
    assert len(seen(client)["steps"]) == 4


def test_an_edit_that_is_refused_after_leaving_is_told(page, owner, join):
    client = join()
    with outage(owner):
        pull_down(page, where(page, client, "Request"))
        show_sessions(page)
        client.act("move_step", {"id": "Request", "x": 0, "y": -200})
    find(page, "[role=alert]", "An edit of yours in “Connect two steps” was not applied")
    click(page, "[role=alert] a")
    click(page, "button", "Apply mine anyway")
    find(page, ".history li", "You")
    assert client.observe().revision == 2
