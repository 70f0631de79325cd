"""No drawing passes in which the real app leaves something out, or draws it elsewhere."""

import json
from random import Random

import pytest

from practonaut.kinds.diagram.board.colours import parsed
from practonaut.kinds.diagram.board.items import altered
from tests.boards import arrow, drawing, frame, step, text, world
from tests.kinds.diagram.checker import excalidraw_mutants as mutants
from tests.kinds.diagram.checker.rendering import Oracle, passes

GROUND = step("Ground", -40, 130, label="", width=520, height=150, fill="#a5d8ff")
A, B, NEW = step("A"), step("B", 0, 170, fill="#ffec99"), step("New", 320, fill="#b2f2bb")
F, C = frame("F", 560, 140, 220, 130), step("C", 590, 170, frame="F", shape="ellipse")
START = [GROUND, A, B, F, C, text("Note", 300, 240), arrow(B, C, label="then")]
SOLVED = [altered(one, label="Begin") if one is A else one for one in START]
SOLVED += [NEW, arrow(A, NEW, label="go")]
GOAL = (
    {"labelled": {"step": "A", "label": "Begin"}},
    {"exists": {"label": "New"}},
    {"connected": {"from": "A", "to": "New", "label": "go"}},
)


@pytest.fixture(scope="module")
def task():
    return world(drawing(*START), *GOAL)


@pytest.fixture(scope="module")
def right(owner):
    """As the app saves it, so with every field of its schema."""
    return owner.convert("excalidraw", drawing(*SOLVED)).data


@pytest.fixture(scope="module")
def oracle(owner, right):
    return Oracle(mutants.ExcalidrawCamera(owner, right), right)


def test_the_changes_cover_every_field_that_the_app_saves(right):
    saved = {key for element in json.loads(right)["elements"] for key in element}
    assert saved <= mutants.VALUES.keys() | mutants.REFERENCES.keys()


@pytest.mark.parametrize(
    ("change", "flaw"),
    [
        (("A-New", "strokeWidth", 0.01), "A-New has vanished"),
        (("A-New", "points", [[0, 0], [40, 0]]), "A-New is drawn elsewhere"),
        (("A-New", "frameId", "F"), None),
        (("New_label", "strokeColor", "#b2f2bb"), "the label of New has vanished"),
        (("New_label", "fontSize", mutants.LEFT_OUT), "the label of New has vanished"),
        (("A_label", "y", -150), "the label of A is drawn elsewhere"),
        (("Ground", "place in the stack", 99), "the label of Note has vanished"),
    ],
)
def test_the_oracle_sees_a_flaw_where_the_checker_does(task, right, oracle, change, flaw):
    changed = mutants.mutant(right, [change])
    flaws = oracle.flaws(changed)
    assert flaw in flaws if flaw else flaws == []
    assert passes(task, changed) == (flaw is None)


@pytest.mark.parametrize(
    ("singles", "combinations"), [(25, 10), pytest.param(150, 50, marks=pytest.mark.slow)]
)
def test_whatever_passes_shows_every_item_in_its_place(task, right, oracle, singles, combinations):
    assert passes(task, right)
    changes = mutants.changes_for(right)
    found, drawn = mutants.wrongly_passed(
        task, right, oracle, changes, Random(1), singles=singles, combinations=combinations
    )
    print(f"{len(changes)} changes, {drawn} passing mutants drawn")
    assert found == []
    assert drawn > combinations


def test_a_colour_is_what_the_browsers_canvas_takes_it_for(page):
    spellings = """
        #f00|#F008|#ff000080|red|RebeccaPurple|transparent| red |rgb(255,0,0)|rgba(255,0,0,.5)
        |rgb(100% 0% 0% / 50%)|rgb(300 -5 0)|rgb(none 128 0)|hsl(120, 100%, 25%)|hsl(.5turn 80% 40%)
        |hsla(0,100%,50%,0)|hwb(200 10% 20%)|lab(50 40 30)|oklch(0.6 0.1 30)|color(srgb 1 0.5 0)
        |f00|#ff00f|rot|rgb(255,0)|rgb(255 0 0, 1)|hsv(0,100%,100%)|color(--hsl 0 1 0.5)|red;
    """.replace("\n        ", "").rstrip()
    painted = """spellings => spellings.map(css => {
        if (!CSS.supports("color", css)) return null;
        const context = document.createElement("canvas").getContext("2d");
        context.fillStyle = "white";
        context.fillRect(0, 0, 1, 1);
        context.fillStyle = css;
        context.fillRect(0, 0, 1, 1);
        return [...context.getImageData(0, 0, 1, 1).data].slice(0, 3);
    })"""
    names = spellings.split("|")
    for css, pixel in zip(names, page.evaluate(painted, names), strict=True):
        colour = parsed(css)
        ours = colour and [255 * (one * colour.alpha + 1 - colour.alpha) for one in colour[:3]]
        assert ours == (pixel and pytest.approx(pixel, abs=2)), css
