"""A history gets a verdict only if it agrees with itself and with its export."""

import pytest

from practonaut.base.errors import NoVerdict
from practonaut.history.chain import first_link, link_after
from tests.boards import drawing, edited, seat_on, step, world

GOAL = world(
    drawing(step("A"), step("B", 300), step("C", 600)),
    {"connected": {"from": "A", "to": "B"}},
    {"absent": {"step": "C"}},
)
CONNECT = "connect", {"from": "A", "to": "B"}


@pytest.fixture
def record(owner):
    seat = seat_on(owner, GOAL)
    seat.act(*CONNECT)
    seat.act("delete_step", {"id": "C"})
    assert seat.finish().passed
    return owner.record(seat.id)


def relinked(history):
    link = first_link(history.start)
    for entry in history.entries:
        link = entry.link = link_after(link, entry)


def test_each_unmet_condition_says_when_it_was_lost(owner):
    seat = seat_on(owner, GOAL)
    seat.act(*CONNECT)
    seat.act("move_step", {"id": "C", "x": 600, "y": 300})
    seat.act("disconnect", {"id": "a1"})
    arrow, gone, rest = seat.finish().conditions
    assert (arrow.lost_after, gone.never_met, rest.lost_after) == (3, True, 2)


def test_doing_and_undoing_earns_nothing(owner):
    seat = seat_on(owner, GOAL)
    seat.act(*CONNECT)
    assert seat.check().progress == 0.5
    seat.undo()
    assert (seat.check().progress, seat.finish().errors[0].kind) == (0, "nothing_done")


CHANGES = {
    "an action": (lambda h: setattr(h.entries[0].action.connect, "target", "C"), "target"),
    "a difference": (lambda h: setattr(h.entries[0].diff.put.arrows[0], "label", "x"), "label"),
    "a hash": (lambda h: setattr(h.entries[1], "hash", "0" * 32), "another hash"),
    "a patch": (lambda h: h.entries[1].ClearField("patch"), 'has the item "C"'),
    "the last entry": (lambda h: h.entries.pop(), "export lacks"),
    "the start": (
        lambda h: h.start.parts.remove(next(p for p in h.start.parts if p.key == "e:A_label")),
        "start has label",
    ),
    "the world": (lambda h: setattr(h.start, "world", "0"), "another world"),
}


@pytest.mark.parametrize("what", CHANGES)
def test_a_changed_history_gets_no_verdict_even_with_its_links_mended(owner, record, what):
    change, named = CHANGES[what]
    change(record.history)
    with pytest.raises(NoVerdict):
        owner.check_history(record.world, record.history, record.export)
    relinked(record.history)
    with pytest.raises(NoVerdict, match=named):
        owner.check_history(record.world, record.history, record.export)


@pytest.mark.parametrize("change", [{"x": 7}, {"opacity": 50}, {"isDeleted": True}])
def test_a_changed_export_gets_no_verdict(owner, record, change):
    assert owner.check_history(record.world, record.history, record.export).passed
    with pytest.raises(NoVerdict, match="The export"):
        owner.check_history(
            record.world, record.history, edited(record.export, lambda e: e["A"].update(change))
        )


def test_the_app_catches_a_route_that_it_did_not_draw(owner, record):
    record.history.entries[0].diff.put.arrows[0].points[1] += 40
    with pytest.raises(NoVerdict, match="at entry 1"):
        owner.reenact(record.world, record.history)
