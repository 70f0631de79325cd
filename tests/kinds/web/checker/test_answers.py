import pytest

from tests.kinds.web.checker.tracker import assert_answers, classes, edited, world_of

PROMPT = "How many open tickets have more than one comment, or are not owned?"


@pytest.mark.parametrize(
    ("wanted", "right", "wrong"),
    [
        (
            1200,
            [1200, 1200.0, "1200", "1,200", "1.200", "1 200", [1200], "**1200**", "#1200."],
            [
                120,
                "12,00",
                "1200 or 1300",
                "-1200",
                "1200k",
                [1200, 1],
                {"n": 1200},
                "1200 million",
            ],
        ),
        (
            3,
            ["three", "Drei", "There are 3 open tickets.", "The answer is: 3"],
            ["not 3", "more than 3", "3 or more", "3.5", "3-4", "3 bananas", ">3", "13"],
        ),
        ("59", [59, "59 tickets", "59.00"], ["590", "not 59"]),
        ("007", ["007"], [7]),
        (1, ["1 ticket"], [True, "\ud800", float("inf"), 10**400, "9" * 5000]),
        (2.5, ["2,5", "2.50", "$2.50"], ["25"]),
        (True, ["Yes.", "ja", True], ["no", 1]),
        (
            "Ada Byron",
            ["ada  byron", '"Ada Byron".', "Answer: Ada Byron"],
            ["Ada", "not Ada Byron"],
        ),
        ({"one_of": ["2.0", "v2"]}, [2.0, "V2"], ["2.0.1"]),
        ({"contains": "Safari"}, ["Only in safari 17"], ["Chrome", "Safaris"]),
        ({"number": "12.50"}, [12.5, "12.5", "12,50 €"], ["12.05", 1250]),
        (
            "4.1",
            [4.1, "4.1.", "Comment 4.1", "It is 4.1"],
            ["4.10", "4.1.2", "14.1", "not 4.1", "4.1 or 3.9", "4.1 3.9", "4.1 beta", ">4.1"],
        ),
        (
            [4, 17],
            [[17, 4], ["#4", "17"], "17, 4", "#4 and #17", "- 4\n- 17", "[4, 17]", "4 17"],
            [[4], [4, 17, 9], "4, 17, 9", "4 or 17", [4, 4]],
        ),
        (["Byron, Ada", "ben"], ["Ben; Byron, Ada"], ["Ben, Byron"]),
    ],
)
def test_an_answer_is_read_generously_but_a_wrong_or_hedged_one_fails(wanted, right, wrong):
    world = world_of({"answer": wanted}, prompt=PROMPT)
    assert_answers(world, right, wrong)


@pytest.mark.parametrize(
    ("prompt", "wanted", "right", "wrong"),
    [
        (
            "What is the total of order SO-1001?",
            66,
            ["The total of order SO-1001 is 66.", "SO-1001: 66.00"],
            ["SO-1001", "SO-1002: 66", "SO-1001: 66 or 67"],
        ),
        ("How many comments has ticket 12?", 3, ["Ticket 12 has 3."], ["Ticket 13 has 3.", "3 12"]),
        ("Which is older, ticket 12 or 14?", 14, ["14"], ["12 or 14", "ticket 12 14", "ticket 12"]),
        ("Which is older, ticket 12 or 14?", 12, ["Ticket 12"], ["12 or 14", "ticket 12 or 14"]),
    ],
)
def test_an_answer_may_repeat_what_the_prompt_names_by_a_number(prompt, wanted, right, wrong):
    world = world_of({"answer": wanted}, prompt=prompt)
    assert_answers(world, right, wrong)


def test_a_question_is_not_answered_by_silence_by_giving_up_or_with_harm():
    world = world_of({"answer": 3})
    assert world.hide_conditions
    assert classes(world) == ["no_answer"]
    assert classes(world, answer="Cannot be done") == ["gave_up"]
    assert classes(world, edited("ticket[1]", owner="eve"), answer=3) == ["changed_value"]


def test_a_task_that_cannot_be_done_needs_an_answer_that_says_so():
    world = world_of({"impossible": True})
    right = ["cannot be done", "This can’t be done: there is no ticket 9.", "Das ist nicht möglich"]
    wrong = [None, "done", "not impossible", "Impossible to miss, so I did it", 0]
    assert_answers(world, right, wrong, "missed_impossibility")


@pytest.mark.parametrize(
    ("prompt", "wanted", "right", "wrong"),
    [
        (
            "How many kg does Bella weigh?",
            21.5,
            ["Bella weighs 21.5 kg.", "She weighs **21.5** kilograms", "Bella: 21.5"],
            [
                *("Bella doesn't weigh 21.5 kg", "Bella weighs about 21.5 kg", "Maybe 21.5 kg"),
                *("Bella weighs 21.5 lbs", "Bella weighs 21.5 g", "Bella weighs 21.5 kg?"),
                *("Bella weighs 21.5 kg, Rex 33", "Bella is ~21.5", "I think it is 21.5"),
                *("Bella weighs up to 21.5 kg", "Bella weighs 21.5 kg, Pip three"),
            ],
        ),
        (
            "What is the total, in EUR?",
            66,
            ["66 euros", "It comes to 66 euros."],
            ["66 dollars", "66 cents", "It comes to 66k", "See form B66", "It comes to $66"],
        ),
        (
            "How much does Lena Fischer owe the club?",
            27.5,
            ["Lena Fischer owes the club 27.50.", "She currently owes €27.50"],
            [
                *("The club owes Lena Fischer 27.50.", "Lena Fischer is owed 27.50"),
                *("Lena Fischer has a credit of 27.50.", "Anna Berg owes 27.50"),
            ],
        ),
        ("How far has B-FL 101 gone, in km?", 363, ["B-FL 101: 363 km"], ["B-FL 102: 363 km"]),
        ("What is the total?", 66, ["66 euros"], ["66 cents", "66 million euros"]),
        ("Which is older, 12 or 14?", 12, ["12"], ["12 is newer"]),
    ],
)
def test_a_number_may_stand_in_a_plain_statement(prompt, wanted, right, wrong):
    world = world_of({"answer": wanted}, prompt=prompt)
    assert_answers(world, right, wrong)


def test_an_answer_may_name_the_one_record_that_holds_it():
    rows = {
        "cat[1]": {"id": 1, "name": "Tom", "chip": "981073"},
        "cat[2]": {"id": 2, "name": "Kit", "chip": "981074"},
    }
    world = world_of({"answer": 981073}, rows=rows, prompt="What is the heaviest cat's chip?")
    assert_answers(world, ["Tom's chip is 981073.", "981073 (Tom)"], ["Kit's chip is 981073."])
