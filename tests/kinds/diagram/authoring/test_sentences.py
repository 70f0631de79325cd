"""How a goal reads."""

import pytest

from practonaut.kinds.diagram.board.items import altered, board_of
from practonaut.kinds.diagram.goals import describe
from practonaut.kinds.diagram.goals.catalogue import catalogue_for
from practonaut.kinds.diagram.kind import APPS
from practonaut.kinds.diagram.traits import traits_of
from practonaut.v1.board_pb2 import Arrow
from tests.boards import arrow, frame, step, world

A = step("A")
B = step("B", 400)
WORKER = step("Worker", width=1000, height=1000)


def read(items, *conditions, language="en"):
    found = describe(world(b"", *conditions).goal, board_of(items), language)
    return [finding.text for finding in found[:-1]]


def names(items, others, language="en"):
    """Of each of the items, on a board with the others."""
    gone = ({"absent": {type(one).__name__.lower(): f"#{one.id}"}} for one in items)
    sentences = read([*items, *others], *gone, language=language)
    return [one.removesuffix(" is gone.").removesuffix(" ist entfernt.") for one in sentences]


def tasks(*places):
    return [step(f"t{n}", x, y, label="Task") for n, (x, y) in enumerate(places)]


@pytest.mark.parametrize(
    ("places", "hints"),
    [
        ([(50, 50), (55, 200)], ["the upper one", "the lower one"]),
        ([(50, 50), (300, 50)], ["the left one", "the right one"]),
        ([(50, 50), (50, 200), (50, 350)], ["the topmost", "number 2 from the top", "the lowest"]),
        ([(50, 50), (55, 55)], ["at 50, 50", "at 55, 55"]),
    ],
)
def test_namesakes_in_one_place_are_told_apart_by_words_alone(places, hints):
    assert names(tasks(*places), [WORKER]) == [f'"Task" (inside "Worker", {one})' for one in hints]


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("others", [[], [A], [WORKER]], ids=range(3))
def test_no_two_of_a_grid_of_namesakes_read_alike(language, others):
    grid = tasks(*((x, y) for x in range(200, 800, 200) for y in range(100, 900, 100)))
    assert len(set(names(grid, others, language))) == len(grid)


def test_long_labels_that_begin_alike_are_told_apart():
    long = [step(f"t{y}", 50, y, label="word " * 20 + str(y)) for y in (50, 200)]
    assert names(long, [WORKER])[0].endswith('…" (inside "Worker", the upper one)')


def test_loose_arrows_are_named_as_a_person_would():
    loose = [Arrow(id=f"l{y}", heads="end", points=[0, y, 150, y]) for y in (200, 240)]
    assert names([*loose, arrow(A, B, target=""), arrow(B, A, source="")], [A, B]) == [
        'The loose arrow near "A" (the upper one)',
        'The loose arrow near "A" (the lower one)',
        'The loose arrow from "A"',
        'The loose arrow to "A"',
    ]


def test_the_place_of_a_new_step_is_not_checked_and_so_not_named():
    near = {"x": -20, "y": -20, "width": 200, "height": 110}
    new = [{"label": label, "shape": "ellipse", "near": near} for label in ("", "Log", "Log")]
    joined = {"connected": {"from": "A", "to": "@c3"}}
    assert read([A], *({"exists": one} for one in new), joined) == [
        "There is a new unlabelled ellipse.",
        'There is a new step "Log" (no. 1) with the shape ellipse.',
        'There is a new step "Log" (no. 2) with the shape ellipse.',
        'An arrow leads from "A" to "Log" (new, no. 2).',
    ]


def test_a_frame_with_no_name_reads_well():
    old = [frame("F", 0, 300, 200, 200), altered(frame("G", 400, 300, 200, 200), name="")]
    assert read(
        [A, *old],
        {"frame_named": {"frame": "@f"}},
        {"in_frame": {"steps": ["A"], "frame": "@f"}},
        {"frame_named": {"frame": "F"}},
        {"absent": {"frame": "#G"}},
    ) == [
        "There is a new frame with no name.",
        'The frame with no name (new) holds "A".',
        'The frame "F" has no name any more.',
        'The frame with no name (right of "F") is gone.',
    ]


def test_a_second_equal_arrow_is_counted():
    joined = {"connected": {"from": "A", "to": "B"}}
    assert read([A, B, arrow(A, B)], joined, joined | {"stays": True}) == [
        '2 arrows lead from "A" to "B".',
        'An arrow leads from "A" to "B".',
    ]


def test_german_has_a_word_for_every_shape():
    shapes = [shape.name for app in APPS for shape in traits_of(app).shapes]
    english = catalogue_for("en")
    german = catalogue_for("de")
    assert [shape for shape in shapes if german.word(shape) == english.word(shape)] == []
