"""Leaving a session writes what the person did and nothing else, in Chromium and in Firefox."""

from tests.player.driving import click, find, spot, wait_for_board


def test_a_click_on_the_board_and_back_writes_nothing(any_page, join):
    page, seat = any_page, join()
    click(page, "nav a", "Sessions")
    find(page, "h1", "Sessions")
    page.go_back()
    wait_for_board(page)
    page.mouse.click(*spot(page, 350, 200))
    page.go_forward()
    find(page, "h1", "Sessions")
    page.go_back()
    wait_for_board(page)
    page.reload()
    wait_for_board(page)
    assert seat.observe().revision == 0
