"""The order of new rows counts just if the prompt asks for one."""

from dataclasses import replace

import pytest

from practonaut.kinds.web.rows.model import Table
from tests.kinds.web.authoring.test_proposal import OF_A_NOTE, START, Proposed, edited, take


def queued(*names, first=4):
    return {
        f"comment[{id}]": {"id": id, "note": 1, "text": name}
        for id, name in enumerate(names, first)
    }


def one_by_one(rows, *typed, start=START):
    return replace(take(rows, *typed, start=start), saves=[{id} for id in rows])


@pytest.mark.parametrize(
    "prompt",
    [
        "Add Ida, then Max, then Zoe.",
        "Add Max, Zoe and Ida. Ida must be first.",
        "Add Ida before Max, and Zoe after Max.",
        "Add Ida, Max and Zoe in this order.",
        "Add Zoe. Before Zoe, add Ida and Max.",
        "After you have added Ida, add Max and Zoe.",
        "Add Ida and Max, and Zoe after them.",
        "Add Ida and Max. Zoe comes after the entry for Max.",
        "First, add Ida. Add Max and Zoe too.",
        "Add Max, Zoe and Ida. The first guest is Ida.",
        "Add Max and Zoe, with Ida in first place.",
        "Put Ida in place 4, Max in place 5 and Zoe in place 6.",
        "Add Ida fourth, Max fifth and Zoe sixth.",
        "Add Ida, Max and Zoe. Zoe goes at the very end.",
        "Add Ida, Max and Zoe. Ida has priority.",
        "Trage Ida vor Max ein, und Zoe zuletzt.",
        "Trage Ida ein, dann Max und danach Zoe.",
        "Trage Ida, Max und Zoe in dieser Reihenfolge ein.",
    ],
)
def test_an_order_that_the_prompt_asks_for_is_checked(prompt):
    goal = Proposed(one_by_one(queued("Ida", "Max", "Zoe")), prompt=prompt)
    assert goal.passes(queued("Ida", "Max", "Zoe", first=9))
    assert not goal.passes(queued("Max", "Ida", "Zoe"))
    assert not goal.passes(queued("Ida", "Zoe", "Max"))


@pytest.mark.parametrize(
    "prompt",
    [
        "Add Ida and Max.",
        "Add Ida and Max, then log out.",
        "Add Ida and Max by first name, before 5 pm.",
        "Add Ida and then Max, in any order.",
        "Add Ida and Max after lunch.",
        "After the meeting, add Ida and Max.",
        "After lunch add Ida and Max.",
        "Add Ida before noon and Max after the break.",
        "Add Ida and Max to the list below.",
        "Add Ida and Max at the end of the list.",
        "Add Ida and Max on the fourth of May.",
        "Add Ida and Max, who look after the kiln.",
        "First, open the list. Add Ida and Max.",
        "Add Ida and Max for the last quarter.",
        "Our first workshop is full. Add Ida and Max.",
        "Trage Ida und Max nach dem Essen ein.",
    ],
)
def test_no_order_is_checked_unasked(prompt):
    assert Proposed(one_by_one(queued("Ida", "Max")), prompt=prompt).passes(queued("Max", "Ida"))


def test_rows_that_are_alike_may_be_ordered():
    goal = Proposed(one_by_one(queued("Ida", "Ida", "Max")), prompt="Ida twice first, and Max.")
    assert not goal.passes(queued("Ida", "Max", "Ida"))


def test_an_order_that_no_row_shows_is_refused():
    start = replace(START, tables={**START.tables, "guest": Table(key=("name",))})
    rows = {f"guest[{name}]": {"name": name} for name in ("Ida", "Max")}
    goal = Proposed(one_by_one(rows, start=start), prompt="Add Ida, then Max.")
    assert "another order would pass" in goal.proposal.problem


STOCKED = replace(
    START,
    tables={**START.tables, "booking": OF_A_NOTE},
    rows={**START.rows, **edited("note[1]", stock=20)},
)


def booked(*rows, column="level", stock=9):
    """Each row is an amount, and what the app wrote beside it."""
    return edited("note[1]", stock=stock) | {
        f"booking[{id}]": {"id": id, "note": 1, "amount": amount, column: value}
        for id, (amount, value) in enumerate(rows, 1)
    }


@pytest.mark.parametrize(
    ("column", "values", "swapped"),
    [("level", (17, 9), (12, 9)), ("stock_before", (20, 17), (20, 12)), ("seq", (1, 2), (1, 2))],
)
def test_a_running_value_does_not_force_the_order(column, values, swapped):
    def saved(amounts, values, **more):
        return booked(*zip(amounts, values, strict=True), column=column, **more)

    first = one_by_one(saved((3, 8), values), "3", "8", start=STOCKED)
    goal = Proposed(first, prompt="Book 3 and 8.")
    assert goal.passes(saved((8, 3), swapped))
    assert not goal.passes(saved((8, 3), swapped, stock=12))
    assert not goal.passes(saved((8, 3), (swapped[0], 40)))
    assert not Proposed(first, prompt="Book 3, then 8.").passes(saved((8, 3), swapped))


def test_values_that_differ_by_an_amount_by_chance_stay():
    goal = Proposed(one_by_one(booked((3, 5), (8, 13), column="price"), start=STOCKED))
    assert not goal.passes(booked((8, 10), (3, 13), column="price"))
