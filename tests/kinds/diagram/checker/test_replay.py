"""A history gets a verdict only if it agrees with itself and with its export."""

import pytest

from practonaut.base.errors import NoVerdict
from practonaut.history.chain import first_link, link_after
from tests.boards import client_on, drawing, edited, step, world

GOAL = world(
    drawing(step("A"), step("B", 300), step("C", 600)),
    {"connected": {"from": "A", "to": "B"}},
    {"absent": {"step": "C"}},
)
CONNECT = "connect", {"from": "A", "to": "B"}


@pytest.fixture
def record(owner):
    client = client_on(owner, GOAL)
    client.act(*CONNECT)
    client.act("delete_step", {"id": "C"})
    assert client.finish().passed
    return owner.record(client.id)


def relinked(history):
    link = first_link(history.start)
    for entry in history.entries:
        link = entry.link = link_after(link, entry)


def test_each_unmet_condition_says_when_it_was_lost(owner):
    client = client_on(owner, GOAL)
    client.act(*CONNECT)
    client.act("move_step", {"id": "C", "x": 600, "y": 300})
    client.act("disconnect", {"id": "a1"})
    arrow, gone, rest = client.finish().conditions
    assert (arrow.lost_after, gone.never_met, rest.lost_after) == (3, True, 2)


def test_doing_and_undoing_earns_nothing(owner):
    client = client_on(owner, GOAL)
    client.act(*CONNECT)
    assert client.check().progress == 0.5
    client.undo()
    assert (client.check().progress, client.finish().errors[0].kind) == (0, "nothing_done")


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
