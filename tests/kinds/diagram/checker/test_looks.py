"""Colours, and whether an answer can be seen and read."""

import json

import pytest

from practonaut.kinds.diagram.board.colours import Palette
from practonaut.kinds.diagram.board.items import altered
from practonaut.kinds.diagram.traits import traits_of
from practonaut.worlds.instances import instance_of
from tests.boards import arrow, classes, client_on, drawing, edited, step, text, world
from tests.kinds.diagram.checker.test_judging import BC, CONNECT, START, A, B, C, F, but, judged

ADD = {"exists": {"label": "N"}}
SOLVED = but(arrow(A, B))


def on_canvas(document, colour):
    return json.dumps(json.loads(document) | {"appState": {"viewBackgroundColor": colour}}).encode()


@pytest.mark.parametrize(
    ("name", "shades", "others"),
    [
        (
            "red",
            "#ff0000 #f00 #8b0000 #dc2626 #dc143c #e11d48 #ffebee #fee2e2 red rgb(255,0,0)",
            "#ffa500 #ff69b4 #ff000000 #fcc2d7 #200000 #341a1a #806f6f rot",
        ),
        (
            "red",
            "tomato firebrick maroon #f8cecc",
            "#b08080 #c09090 #8b3a2a #a05a50 #ff9980 #e91e63",
        ),
        (
            "green",
            "#00ff00 #008000 #2ecc71 #10b981 #d4edda #84cc16 #dcfce7",
            "#ffff00 #008080 #f8fff8 #c8d8c8 #d0e020 olive",
        ),
        ("blue", "#0000ff #000080 #3b82f6 #add8e6", "#800080 #00ffff #6b7280 #f0f8ff #708090"),
        ("orange", "orange #ff8c00 rgb(249,115,22)", "#8b4513 #ffff00 tan peru"),
        ("yellow", "yellow gold #ffeb3b #fff2cc", "beige darkkhaki #c0c000 #d4ff00"),
        ("pink", "pink hotpink deeppink #e91e63", "#ff002b #b08090 purple"),
        ("gray", "#808080 #ccc #6b7280 slategray", "#111 #fefefe #add8e6 #b3d9b3 #1f451f"),
    ],
)
def test_a_colours_name_accepts_what_a_person_would_call_so(name, shades, others):
    matches = Palette(traits_of("excalidraw")).matches
    accepted = [one for one in f"{shades} {others}".split() if matches(one, name, "fill")]
    assert accepted == shades.split()


def test_a_thin_line_shows_no_hue_in_a_very_dark_colour():
    matches = Palette(traits_of("excalidraw")).matches
    assert [matches("#1a1a50", "blue", aspect) for aspect in ("fill", "stroke")] == [True, False]


@pytest.mark.parametrize("task", ["bpmn/rename-task", "excalidraw/rename-step"])
@pytest.mark.parametrize(
    ("space", "passes"),
    [(" ", True), ("\xa0", True), ("\x85", False), ("\u1680", False), ("\u200a", False)],
)
def test_a_label_has_only_spaces_that_are_drawn_as_spaces(owner, task, space, passes):
    instance = instance_of(task)
    [rename] = instance.oracle.reference
    client = client_on(owner, instance.world)
    client.act(rename.name, rename.params | {"label": rename.params["label"] + space})
    assert client.finish().passed == passes


def test_a_legends_colour_needs_a_near_match():
    resembles = Palette(traits_of("excalidraw")).resembles
    fills = ["#ffec99", "#fff3bf", "#ffe066", "#fff0a0", "#fff9db", "#fab005", "#fffff0", "#a5d8ff"]
    assert [one for one in fills if resembles(one, "#ffec99", "fill")] == fills[:4]
    assert not resembles("#ccc8f0", "#a5d8ff", "fill")
    assert resembles("#e8e8e8", "#e9ecef", "fill")


@pytest.mark.parametrize(("fill", "alike"), [("black", "#000"), ("white", "#fff"), ("red", "#f00")])
def test_a_bystander_keeps_a_css_colour_however_it_is_spelt(fill, alike):
    def verdict(now):
        final = but(arrow(A, B), altered(C, fill=now, x=C.x + 1))
        return judged(final, CONNECT, start=but(altered(C, fill=fill)))

    assert verdict(fill).passed
    assert verdict(alike).passed
    assert classes(verdict("#ffc9c9")) == ["bystander_changed"]


@pytest.mark.parametrize("stroke", ["#ffffff", "#fefefe", "#00000000", "#00000001", "transparent"])
def test_an_answer_that_cannot_be_seen_fails(stroke):
    assert classes(judged(but(arrow(A, B, stroke=stroke)), CONNECT)) == ["illegible"]
    assert classes(judged(but(step("N", 0, 200, stroke=stroke)), ADD)) == ["illegible"]


def test_a_label_must_show_on_its_fill():
    black = but(step("N", 0, 200, fill="#1e1e1e"))
    assert classes(judged(black, ADD)) == ["illegible"]
    assert not judged(black, ADD, {"styled": {"step": "N", "fill": "black"}}).passed
    assert judged(but(step("N", 0, 200, fill="#1e1e1e", stroke="#ffffff")), ADD).passed


def test_white_shows_on_a_dark_box():
    start = but(box := step("Box", 0, 400, width=600, height=300, fill="#1e1e1e"))
    overlaps = [{"steps": [box.id, "N"], "share": 1}]
    final = [*start, text("N", 20, 420, stroke="#ffffff")]
    assert judged(final, ADD, start=start, overlaps=overlaps).passed


def test_the_canvas_is_guarded():
    assert judged(on_canvas(drawing(*SOLVED), "white"), CONNECT).passed
    assert not judged(on_canvas(drawing(*SOLVED), "#f8f9fa"), CONNECT).passed
    darkened = judged(on_canvas(drawing(*SOLVED), "#1e1e1e"), CONNECT)
    assert {*classes(darkened)} == {"bystander_changed", "illegible"}


def label_of(elements, id):
    return next(one for one in elements.values() if one.get("containerId") == id)


@pytest.mark.parametrize(
    ("harm", "kind"),
    [
        (lambda all: all[BC.id].update(x=5000, y=5000), "loose_arrow"),
        (lambda all: all[BC.id].update(points=[[0, 0], [0, 0]]), "loose_arrow"),
        (lambda all: all[BC.id].update(endArrowhead="crowfoot_many"), "bystander_changed"),
        (lambda all: all[C.id].update(link="https://example.com"), "bystander_changed"),
        (lambda all: label_of(all, C.id).update(x=2000), "bystander_changed"),
        (lambda all: label_of(all, C.id).update(opacity=2), "bystander_changed"),
    ],
)
def test_harm_that_only_a_file_can_do_fails(harm, kind):
    assert classes(judged(edited(drawing(*SOLVED), harm), CONNECT)) == [kind]


def test_a_frame_may_not_cut_off_a_side_of_a_step_that_is_put_into_it():
    into = {"in_frame": {"steps": ["A"], "frame": "F"}}
    assert judged(but(altered(A, x=F.x - 2, y=20, frame="F")), into).passed
    assert classes(judged(but(altered(A, x=F.x - 11, y=20, frame="F")), into)) == ["wrong_frame"]


def test_a_renamed_step_may_not_become_a_sliver():
    rename = {"labelled": {"step": "A", "label": "Receive"}}
    assert judged(but(altered(A, label="Receive", width=100)), rename).passed
    sliver = altered(A, label="Receive", width=26, height=160)
    assert classes(judged(but(sliver), rename)) == ["illegible"]


def test_a_new_arrow_has_only_a_label_that_is_asked_for_or_taken_over():
    assert classes(judged(but(arrow(A, B, label="never")), CONNECT)) == ["wrong_label"]
    moved = [*(one for one in START if one is not BC), arrow(B, A, label=BC.label)]
    goal = {"connected": {"from": "B", "to": "A"}}, {"not_connected": {"from": "B", "to": "C"}}
    assert judged(moved, *goal).passed


@pytest.mark.parametrize(("later", "passes"), [(False, True), (True, False)])
def test_a_check_agrees_with_the_final_verdict_on_a_step_without_an_outline(owner, later, passes):
    """The app clears the label too when the stroke of a labelled step is cleared."""
    client = client_on(owner, world(drawing(*START), ADD))
    client.act("add_step", {"label": "N", "stroke": "black" if later else "transparent"})
    if later:
        client.act("set_style", {"id": "N", "stroke": "transparent"})
    assert (client.check().passed, client.finish().passed) == (passes, passes)
