"""Answers and plans that look like the right one, or unlike it, only in their form."""

import pytest

from tests.kinds.web.checker.tracker import assert_answers, classes, edited, world_of


@pytest.mark.parametrize(
    ("language", "wanted", "right", "wrong"),
    [
        ("en", 5, ["5.", "...5", "Answer:5"], [".5", "It is .5", ",5"]),
        ("en", 0.5, [".5", "$.50"], ["5", "-.5"]),
        ("en", 12, ["12.000", "12,00"], ["12,000"]),
        ("de", 12, ["12,000", "12.00"], ["12.000"]),
        ("en", 2.5, ["2.500"], ["2,500"]),
        ("de", 3.142, ["3.142", "3,142"], ["3142"]),
        ("en", 0.25, ["0,250"], ["250"]),
        (
            "en",
            {"words": ["ui", "crash"]},
            ["crash ui", "The answer is: ui, crash.", ["crash", "UI"]],
            ["ui", "not ui, crash", ["ui", "crash", "docs"], ["ui", ["crash"]], []],
        ),
    ],
)
def test_an_answer_is_read_as_its_writer_meant_it(language, wanted, right, wrong):
    world = world_of({"answer": wanted})
    world.language = language
    assert_answers(world, right, wrong)


def test_the_reason_why_a_task_cannot_be_done_may_follow_on_a_new_line():
    world = world_of({"impossible": True})
    assert classes(world, answer="Cannot be done\nThere is no ticket 9") == []
    assert classes(world, answer="Answer:\n**Not possible**\n\nThere is no ticket 9") == []
    assert classes(world, answer="Done\nImpossible") == ["missed_impossibility"]


def test_a_part_of_an_option_does_not_slip_past_the_limits():
    values = {"milestone": "1.0", "owner": "eve"}
    options = [
        {"changed": f"ticket[{id}]", "values": values, "worth": 1, "uses": {"days": 1}}
        for id in (1, 2)
    ]
    world = world_of({"best": 1, "limits": {"days": 1}, "options": options})
    taken = edited("ticket[1]", **values)
    assert classes(world, taken) == []
    assert classes(world, taken, edited("ticket[2]", milestone="1.0")) == ["changed_value"]
