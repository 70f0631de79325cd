"""What an app writes beside the job ties a task to no route, and wrong ends still fail."""

from dataclasses import replace

import pytest

from practonaut.kinds.web.rows.model import Link, Snapshot, Table
from practonaut.kinds.web.tasks.fairness import ungiven_values
from practonaut.worlds.formats import Move
from tests.kinds.web.authoring.test_proposal import NUMBERED, Proposed, take

THEN = "2020-01-01 09:00:00"
LATER = "2027-01-15 08:00:00"


def linking(*tables):
    links = {table: Link(table=table, column="id") for table in tables}
    return Table(key=("id",), generated=("id",), links=links)


def row(table, id, **values):
    return {f"{table}[{id}]": {"id": id, **values}}


START = Snapshot(
    tables=dict.fromkeys(["batch", "tag", "user", "tank"], NUMBERED)
    | {
        "tagging": linking("batch", "tag"),
        "step": linking("batch"),
        "alert": linking("batch", "user"),
    },
    rows=row("batch", 1, name="Lager", updated_at=THEN)
    | row("batch", 2, name="Stout", updated_at=THEN)
    | row("tank", 1, name="FV1", updated_at=THEN, change_date="2020-01-01")
    | row("user", 1, name="ana")
    | row("user", 2, name="ben")
    | row("tag", 1, name="dark")
    | row("step", 1, batch=1, title="Boil", position=1)
    | row("step", 2, batch=2, title="Mash", position=1),
)


def edited(id, **values):
    return {id: START.rows[id] | values}


def done(changes, *typed):
    return take(changes, *typed, start=START)


def tagged(id, name):
    return row("tag", id, name=name) | row("tagging", 1, batch=1, tag=id)


def step(id, title, position, batch=1):
    return row("step", id, batch=batch, title=title, position=position)


def test_a_stamp_of_saving_is_free_in_every_row_of_every_table():
    right = edited("batch[1]", name="Pils", updated_at=LATER)
    goal = Proposed(done(right, "Pils"))
    saved = edited("batch[2]", updated_at=LATER) | edited("tank[1]", updated_at=LATER)
    assert goal.passes(right | saved)
    assert not goal.passes(saved)
    assert not goal.passes(right | edited("batch[2]", updated_at=LATER, name="Pils"))
    assert not goal.passes(right | edited("tank[1]", change_date="2021-01-01"))


def test_a_corrected_typo_may_leave_a_tag_that_nothing_uses():
    goal = Proposed(done(tagged(2, "export"), "export"))
    right = tagged(3, "export")
    assert goal.passes(right | row("tag", 2, name="exprot"))
    assert not goal.passes(tagged(2, "exprot") | row("tag", 3, name="export"))
    assert not goal.passes(right | row("tag", 2, name="export"))
    assert not goal.passes(right | row("tag", 2, name="dark"))
    assert not goal.passes(right | row("tag", 2, name="x") | row("tagging", 2, batch=2, tag=2))
    assert not goal.passes(right | edited("tag[1]", name="light"))


@pytest.mark.parametrize("ids", [(2, 3), (3, 2)])
def test_two_new_tags_are_told_apart_in_whatever_order_the_app_inserts_them(ids):
    def both(pale, export):
        tags = row("tag", pale, name="pale") | row("tag", export, name="export")
        links = row("tagging", 1, batch=1, tag=2) | row("tagging", 2, batch=1, tag=3)
        return dict(sorted((tags | links).items()))

    goal = Proposed(done(both(2, 3), "pale, export"), replay=done(both(*ids), "pale, export"))
    assert goal.passes(both(3, 2))
    assert not goal.passes(both(2, 3) | row("tagging", 2, batch=1, tag=1))


def test_two_equal_new_records_are_told_apart_by_their_parts():
    def both(cool, fill):
        batches = row("batch", 3, name="Pils") | row("batch", 4, name="Pils")
        return batches | step(3, "Cool", 1, batch=cool) | step(4, "Fill", 1, batch=fill)

    goal = Proposed(done(both(3, 4)), replay=done(both(4, 3)))
    assert not goal.passes(both(3, 3))


def test_a_tag_of_the_start_can_have_a_typo_only_if_it_is_typed():
    right = row("tagging", 1, batch=1, tag=1)
    stray = right | row("tag", 2, name="drak")
    assert Proposed(done(right, "dark")).passes(stray)
    chosen = Move(name="select", params={"ref": "Tag", "option": "dark"})
    assert not Proposed(replace(done(right), moves=[chosen])).passes(stray)


@pytest.mark.parametrize("right", [row("tag", 2, name="export"), tagged(2, "export")])
@pytest.mark.parametrize("name", ["exprot", "export"])
def test_a_job_of_making_a_tag_fails_on_a_stray_or_doubled_one(right, name):
    in_steps = replace(done(right, "export"), saves=[{id} for id in right])
    assert not Proposed(in_steps).passes(right | row("tag", 3, name=name))


@pytest.mark.parametrize("table", ["tag", "tank"])
def test_a_record_that_is_made_with_a_tick_is_no_look_up(table):
    tables = {**START.tables, "use": linking(table, "user")}
    right = row(table, 5, name="Spare") | row("use", 1, **{table: 5}, user=1)
    first = take(right, "Spare", start=replace(START, tables=tables))
    tick = Move(name="check", params={"ref": {"role": "checkbox", "name": "ana"}})
    goal = Proposed(replace(first, moves=[*first.moves, tick]), prompt="Add Spare for ana.")
    assert not goal.passes(right | row(table, 6, name="Sprae"))


@pytest.mark.parametrize(
    ("part", "typed"),
    [(step(3, "Cool", 1, batch=3), "Cool"), (row("alert", 1, batch=3, user=1), "Pils")],
)
def test_a_record_that_is_saved_with_a_part_or_a_member_is_no_look_up(part, typed):
    right = row("batch", 3, name="Pils") | part
    assert not Proposed(done(right, "Pils", typed)).passes(right | row("batch", 4, name="Plis"))


def test_a_record_that_was_searched_for_is_no_look_up():
    right = step(3, "Cool", 2)
    goal = Proposed(done(right, "Lager", "Cool"), prompt="Add the step Cool to Lager.")
    assert not goal.passes(right | row("batch", 3, name="Pils"))


def test_a_bare_name_for_a_record_of_the_prompt_is_a_look_up_in_any_table():
    right = row("tank", 2, name="FV2") | row("use", 1, batch=1, tank=2)
    start = replace(START, tables={**START.tables, "use": linking("batch", "tank")})
    goal = Proposed(take(right, "FV2", start=start), prompt="Put Lager into FV2.")
    assert goal.passes(right | row("tank", 3, name="VF2"))


def renamed(text, user=2):
    return edited("batch[1]", name="Pils") | row("alert", 1, batch=1, user=user, text=text)


def test_a_message_of_the_apps_must_only_be_set_and_reach_the_same_person():
    goal = Proposed(done(renamed("You were assigned Pils"), "Pils"))
    assert goal.passes(renamed("You were assigned Lager"))
    assert not goal.passes(renamed(""))
    assert not goal.passes(renamed("You were assigned Pils", user=1))
    assert not goal.passes(edited("batch[1]", name="Pils"))


@pytest.mark.parametrize(
    ("text", "typed"),
    [("Pils is late", "Pils is late"), ("About Pils: late", "late"), ("<p>Pils</p>", "Pils")],
)
def test_a_message_that_was_typed_keeps_its_text(text, typed):
    assert not Proposed(done(renamed(text), "Pils", typed)).passes(renamed("Hello"))


def test_a_message_that_is_the_whole_job_keeps_its_text():
    goal = Proposed(done(row("alert", 1, batch=1, text="Lager is approved")))
    assert not goal.passes(row("alert", 1, batch=1, text="Lager is rejected"))


def test_of_positions_that_the_app_gives_out_only_the_order_counts():
    first = done(step(3, "Cool", 2) | step(4, "Keg", 3), "Cool", "Keg")
    unordered = Proposed(first)
    assert unordered.passes(step(3, "Keg", 2) | step(4, "Cool", 3))
    assert not unordered.passes(step(3, "Keg", 0) | step(4, "Cool", 3))
    goal = Proposed(first, prompt="Add Cool, then Keg.")
    assert goal.passes(step(4, "Cool", 3) | step(6, "Keg", 5))
    assert not goal.passes(step(3, "Keg", 2) | step(4, "Cool", 3))
    assert not goal.passes(step(3, "Cool", 2) | step(4, "Keg", 2))
    assert not goal.passes(step(3, "Cool", 0) | step(4, "Keg", 2))
    assert not goal.passes(step(3, "Cool", 2) | step(4, "Keg", 3) | step(5, "Keg", 4))
    assert not goal.passes(step(3, "Cool", 2, batch=2) | step(4, "Keg", 3))


def test_a_position_that_was_typed_is_asked_for():
    assert not Proposed(done(step(3, "Cool", 2), "Cool", "2")).passes(step(3, "Cool", 3))


@pytest.mark.parametrize(("given", "count"), [("1.020", 0), ("1,020", 0), ("1.002", 1)])
def test_a_number_with_final_zeros_is_given_and_a_warning_names_the_options(given, count):
    goal = Proposed(done(edited("batch[1]", gravity=1.02)), prompt=f"Set gravity {given}.")
    advice = [one.advice for one in ungiven_values(goal.world, "en")]
    assert len(advice) == count
    assert all("--free batch.gravity" in one and "--optional c1" in one for one in advice)
