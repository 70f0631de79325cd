import pytest

from practonaut.base.errors import BadInput, NoVerdict
from practonaut.kinds.web.rows.profile import Profile, TextRule
from practonaut.services.checker.histories import CheckedHistory
from practonaut.services.checker.kinds import judge_of
from tests.kinds.web.checker.tracker import (
    ROWS,
    classes,
    edited,
    gone,
    history_of,
    logged,
    new,
    verdict_after,
    world_of,
)

CLOSE = {"id": "close", "changed": "ticket[1]", "values": {"status": "closed"}}
AUDIT = {"added": "log", "values": {"ticket": 1, "field": "status", "value": {"any": True}}}
BUG = {"id": "bug", "added": "ticket", "as": "@bug", "values": {"summary": "No sound"}}
REMARK = {"id": "remark", "added": "comment", "values": {"ticket": "@bug", "text": "On Linux."}}
CLOSED = edited("ticket[1]", status="closed")
FILED = new("ticket", 4, summary="No sound") | new("comment", 3, ticket=4, text="On Linux.")


@pytest.mark.parametrize(
    ("steps", "errors"),
    [
        ([CLOSED], []),
        ([CLOSED | logged("a", 1, "status", "closed")], []),
        ([logged("a", 1, "status", "open"), CLOSED | logged("b", "1", "status", "closed")], []),
        ([edited("ticket[2]", owner="eve"), edited("ticket[2]"), CLOSED], []),
        ([], ["nothing_done", "unchanged_value"]),
        ([edited("ticket[1]", status="open")], ["wrong_value"]),
        ([edited("ticket[1]", status="closed", owner="eve")], ["changed_value"]),
        ([edited("ticket[2]", status="closed")], ["unchanged_value", "changed_value"]),
        ([CLOSED | logged("a", 1, "comment", "Done!")], ["extra_row"]),
        ([CLOSED | logged("a", 2, "status", "new")], ["extra_row"]),
        ([CLOSED | gone("comment[2]")], ["removed_row"]),
        ([CLOSED | {"uploads[a.txt]": {"path": "a.txt"}}], ["extra_row"]),
        ([gone("ticket[1]")], ["removed_row"]),
        (
            [new("ticket", 4, summary="Crash on start", status="closed", owner="ada")],
            ["unchanged_value", "extra_row"],
        ),
    ],
)
def test_a_change_passes_with_its_audit_rows_and_nothing_else(steps, errors):
    assert classes(world_of(CLOSE, allow=[AUDIT]), *steps) == errors


@pytest.mark.parametrize(
    ("changes", "errors"),
    [
        (FILED, []),
        (new("ticket", 9, summary="No sound") | new("comment", 7, ticket=9, text="On Linux."), []),
        (FILED | new("ticket", 4, summary="No sound", urgent=0), []),
        (FILED | new("ticket", 4, summary="No Sound"), ["wrong_value"]),
        (FILED | new("ticket", 4, summary="No sound", owner="eve"), ["extra_value"]),
        (FILED | new("comment", 3, ticket=1, text="On Linux."), ["wrong_value"]),
        (FILED | new("comment", 4, ticket=4, text="On Linux."), ["doubled_row"]),
        (new("ticket", 0, summary="No sound") | FILED, ["doubled_row"]),
        (new("ticket", 4, summary="No sound"), ["missing_row"]),
    ],
)
def test_new_rows_are_found_by_their_values_and_links(changes, errors):
    assert classes(world_of(BUG, REMARK), changes) == errors


def test_a_start_row_may_be_made_anew_with_its_children():
    world = world_of(CLOSE)
    ticket = gone("ticket[2]") | {"ticket[8]": ROWS["ticket[2]"] | {"id": 8}}
    comment = gone("comment[1]") | {"comment[5]": ROWS["comment[1]"] | {"id": 5, "ticket": 8}}
    assert classes(world, CLOSED, ticket, comment) == []
    assert classes(world, CLOSED, ticket) == ["removed_row", "extra_row"]
    assert classes(world, CLOSED, ticket, gone("comment[1]")) == ["removed_row"]


def test_a_new_row_may_take_the_id_of_one_that_is_removed():
    world = world_of(
        {"removed": "ticket[3]"},
        {"removed": "comment", "where": {"ticket": 3}, "each": True},
        BUG,
        {"added": "comment", "values": {"ticket": "@bug", "text": "Fixed."}},
    )
    assert classes(world, new("ticket", 3, summary="No sound")) == []


def test_editing_a_row_is_not_removing_it():
    world = world_of({"removed": "ticket", "where": {"summary": "Crash on start"}})
    assert classes(world, gone("ticket[1]")) == []
    assert classes(world, CLOSED) == ["not_removed"]


def test_a_key_can_be_renamed():
    world = world_of({"changed": "milestone[1.0]", "values": {"name": "1.1"}})
    renamed = gone("milestone[1.0]") | {"milestone[1.1]": {"name": "1.1", "due": "May"}}
    assert classes(world, renamed) == []
    assert classes(world, renamed | {"milestone[1.1]": {"name": "1.1"}}) == ["changed_value"]


@pytest.mark.parametrize(
    ("test", "right", "wrong"),
    [("contains", "See #41.", "See #411"), ("lacks", "See #411", "See #41.")],
)
def test_a_part_of_a_text_counts_only_as_whole_words(test, right, wrong):
    world = world_of({"added": "ticket", "values": {"summary": {test: "#41"}}})
    assert classes(world, new("ticket", 4, summary=right)) == []
    assert classes(world, new("ticket", 4, summary=wrong)) == ["wrong_value"]


def test_a_loose_condition_does_not_take_the_row_that_a_strict_one_needs():
    loose = {"added": "ticket", "values": {"summary": {"contains": "sound"}}}
    world = world_of(loose, BUG)
    rows = new("ticket", 4, summary="No sound") | new("ticket", 5, summary="Bad sound")
    assert classes(world, rows) == []


def test_an_allowance_can_be_limited_and_can_free_start_rows():
    allow = [
        AUDIT | {"at_most": 1},
        {"changed": "ticket", "where": {"owner": "ben"}, "values": {"owner": "ada"}},
        {"removed": "comment", "where": {"ticket": {"row": "ticket", "where": {"owner": "ben"}}}},
    ]
    world = world_of(CLOSE, allow=allow)
    once = CLOSED | logged("a", 1, "status", "closed")
    assert classes(world, once, edited("ticket[2]", owner="ada"), gone("comment[1]")) == []
    assert classes(world, once, logged("b", 1, "status", "new")) == ["doubled_row"]
    assert classes(world, once, edited("ticket[2]", owner="eve")) == ["changed_value"]
    assert classes(world, once, gone("comment[2]")) == ["removed_row"]


def test_allowed_rows_may_link_to_each_other():
    allow = [
        {"added": "ticket", "as": "@draft", "values": {"status": "draft", "*": {"any": True}}},
        {"added": "comment", "values": {"ticket": "@draft", "text": {"filled": True}}},
    ]
    world = world_of(CLOSE, allow=allow)
    draft = CLOSED | new("ticket", 4, status="draft", summary="x")
    assert classes(world, draft | new("comment", 3, ticket=4, text="y")) == []
    assert classes(world, draft | new("comment", 3, ticket=1, text="y")) == ["extra_row"]


def test_the_profile_frees_derived_columns_and_defaults_and_tidies_the_goals_texts():
    profile = Profile(
        derived=("ticket.slug",),
        defaults={"ticket.status": "new"},
        text=(TextRule(columns="ticket.summary", ignore_case=True),),
    )
    filed = new("ticket", 4, summary="no sound", slug="no-sond", status="new")
    assert classes(world_of(BUG, profile=profile), filed) == []


def test_a_value_that_the_profile_has_cut_is_not_cut_again():
    profile = Profile(text=(TextRule(columns="ticket.path", remove="[^/]+/$"),))
    world = world_of({"added": "ticket", "values": {"path": "/home/blog/"}}, profile=profile)
    assert classes(world, new("ticket", 4, path="/home/blog/")) == []
    assert classes(world, new("ticket", 4, path="/home/")) == ["wrong_value"]


def listed(*texts, keyed):
    rows = {}
    for position, text in enumerate(texts, 1):
        after = {"_after": f"todos[{texts[position - 2]}]"} if position > 1 else {}
        place = {"id": text, **after} if keyed else {"_position": position}
        rows[f"todos[{text if keyed else position}]"] = {"text": text, **place}
    return rows


@pytest.mark.parametrize("keyed", [True, False])
@pytest.mark.parametrize(
    ("order", "passes"),
    [
        ("xacd", True),
        ("acxd", True),
        ("acdx", True),
        ("xadc", False),
        ("xdca", False),
        ("xcad", False),
        ("dxca", False),
    ],
)
def test_items_may_come_and_go_in_a_list_but_the_others_keep_their_order(keyed, order, passes):
    start = listed(*"abcd", keyed=keyed)
    goal = {"added": "todos", "values": {"text": "x"}}, {"removed": "todos", "where": {"text": "b"}}
    changes = dict.fromkeys(start) | listed(*order, keyed=keyed)
    assert verdict_after(world_of(*goal, rows=start), changes).passed == passes


def test_progress_counts_conditions_and_is_lost_by_harm():
    world = world_of(CLOSE, BUG)
    assert verdict_after(world, CLOSED).progress == 0.5
    assert verdict_after(world, CLOSED, gone("comment[2]")).progress == 0


def test_each_error_names_the_input_after_which_it_arose():
    verdict = verdict_after(
        world_of(CLOSE, BUG),
        CLOSED,
        edited("ticket[2]", owner="eve"),
        {},
        edited("ticket[1]", status="open"),
        edited("ticket[2]", owner="eve", status="open"),
    )
    assert [(error.kind, error.aspect, error.since) for error in verdict.errors] == [
        ("wrong_value", "status", 4),
        ("missing_row", "", 0),
        ("changed_value", "owner", 2),
        ("changed_value", "status", 5),
    ]
    close, bug, rest = verdict.conditions
    assert (close.lost_after, bug.never_met, rest.lost_after) == (4, True, 2)


def test_a_long_history_is_sampled_and_still_finds_the_input():
    world = world_of(CLOSE, allow=[AUDIT])
    noise = [logged(number, 1, "status", number) for number in range(300)]
    verdict = verdict_after(world, CLOSED, *noise[:200], edited("ticket[1]"), *noise[200:])
    assert verdict.sampled
    assert verdict.conditions[0].lost_after == 202


@pytest.mark.parametrize(
    ("language", "condition", "error"),
    [
        (
            "en",
            'In ticket[1] ("Crash on start"), status is "closed".',
            'In ticket[1] ("Crash on start"), status is "open". It should be "closed".',
        ),
        (
            "de",
            "Für ticket[1] („Crash on start“) gilt: status ist „closed“.",
            "In ticket[1] („Crash on start“) ist status „open“. Richtig ist: „closed“.",
        ),
    ],
)
def test_a_verdict_speaks_both_languages(language, condition, error):
    verdict = verdict_after(world_of(CLOSE), edited("ticket[1]", status="open"), language=language)
    assert (verdict.conditions[0].text, verdict.errors[0].text) == (condition, error)


@pytest.mark.parametrize(
    ("conditions", "allow", "reason"),
    [
        ([], [], "asks for nothing"),
        ([{"changed": "ticket[3]", "values": {"status": "closed"}}], [], "true at the start"),
        ([BUG], [{"added": "ticket", "values": {"*": {"any": True}}}], "added twice"),
        (
            [BUG, REMARK],
            [{"added": "comment", "values": {"ticket": "@bug", "text": {"any": True}}}],
            "added twice",
        ),
        ([CLOSE], [{"removed": "ticket"}], "to be removed"),
        ([CLOSE], [{"changed": "ticket", "values": {"*": {"any": True}}}], "to be overwritten"),
    ],
)
def test_a_goal_that_passes_a_probe_is_not_trusted(conditions, allow, reason):
    with pytest.raises(BadInput, match=reason):
        judge_of(world_of(*conditions, allow=allow))


def test_or_more_lets_a_row_and_its_children_repeat():
    world = world_of(BUG | {"or_more": True}, REMARK | {"or_more": True})
    again = new("ticket", 5, summary="No sound") | new("comment", 4, ticket=5, text="On Linux.")
    assert classes(world, FILED, again) == []


def test_a_history_whose_rows_do_not_have_their_hash_gets_no_verdict():
    world = world_of(CLOSE)
    start, [entry] = history_of(world, CLOSED)
    entry.patch.removed.append("comment[1]")
    with pytest.raises(NoVerdict, match="hash"):
        CheckedHistory(world, start).replay.apply(entry)
