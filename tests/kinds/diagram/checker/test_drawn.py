"""The guard holds every field of a drawing, and judges it as the app paints it."""

import json
import math
import tracemalloc
from base64 import b64encode
from pathlib import Path

import pytest

from practonaut.kinds.diagram.authoring.drafts import Options, draft_from
from practonaut.kinds.diagram.board.items import altered
from practonaut.v1.history_pb2 import MODEL_ONLY, REAL_ENGINE
from practonaut.worlds.instances import instance_of
from tests.boards import arrow, classes, client_on, drawing, edited, step, text, unmet, world
from tests.kinds.diagram.checker.judged import verdict_on_file
from tests.kinds.diagram.checker.test_judging import BC, CONNECT, START, A, B, C, but, judged

DRAWINGS = Path(__file__).parent / "drawings"
SOLVED = drawing(*but(AB := arrow(A, B)))


def said(verdict):
    return " ".join(error.text for error in verdict.errors)


def with_fields(document, id, **fields):
    return edited(document, lambda all: all[id].update(fields))


@pytest.mark.parametrize(
    ("name", "task", "words"),
    [
        ("tilted-boxes", "excalidraw/connect", "drawn away from its step"),
        ("turned-arrows", "excalidraw/connect", "drawn away from its step"),
        ("reversed-bystanders", "excalidraw/rename-step", "drawn away from its step"),
        ("hairline-arrows", "excalidraw/connect", "strokeWidth"),
        ("fat-arrows", "excalidraw/connect", "strokeWidth"),
        ("scribble", "excalidraw/connect", "roughness"),
        ("one-sided", "excalidraw/connect", "stays behind when its step is dragged"),
        ("white-label", "excalidraw/rename-step", "label_strokeColor"),
        ("css-red", "excalidraw/recolor", None),
        ("inside-without-frame-id", "challenge/pack-1", None),
    ],
)
def test_a_file_is_judged_by_what_the_app_shows(name, task, words):
    document = (DRAWINGS / f"{name}.excalidraw").read_bytes()
    verdict = verdict_on_file(instance_of(task).world, document)
    assert verdict.passed == (words is None)
    assert (words or "") in said(verdict)


STEP_OVER_ARROW = [
    ("add_step", {"label": "Review", "x": 0, "y": 71, "width": 180, "height": 88, "fill": "white"}),
    ("connect", {"from": "Draft", "to": "Review"}),
    ("connect", {"from": "Review", "to": "Publish"}),
    ("disconnect", {"id": "a2"}),
]


@pytest.mark.parametrize("mode", [REAL_ENGINE, MODEL_ONLY])
@pytest.mark.parametrize(
    ("task", "actions", "words"),
    [
        ("excalidraw/insert-between", STEP_OVER_ARROW, "cannot be seen"),
        ("excalidraw/recolor", [("set_style", {"id": "Reject", "fill": "#341a1a"})], "be read"),
    ],
)
def test_actions_that_hide_something_fail_at_once_and_at_the_end(owner, mode, task, actions, words):
    client = client_on(owner, instance_of(task).world, mode=mode)
    client.act_batch(actions)
    for verdict in client.check(), client.finish():
        assert (verdict.passed, verdict.progress) == (False, 0)
        assert words in said(verdict)


def test_a_newer_version_may_name_heads_and_bindings_otherwise(owner):
    start, goal, resaved = (
        (DRAWINGS / f"newest-arrowhead-names/{name}.excalidraw").read_bytes()
        for name in ("start", "goal", "resaved")
    )
    task = draft_from("excalidraw", start, goal, Options("t", "T"), owner).world
    assert said(verdict_on_file(task, resaved)) == ""


@pytest.mark.parametrize("seed", range(3))
def test_stubs_between_tilted_boxes_untangle_nothing(seed):
    def trick(elements):
        for element in elements.values():
            if element["type"] == "arrow":
                element["points"] = [[0, 0], [0.5, 0]]
            elif element["type"] != "text":
                element["angle"] = 0.001

    task = instance_of("challenge/untangle-5", seed).world
    assert "rest" in unmet(verdict_on_file(task, edited(task.document, trick)))


@pytest.mark.parametrize(
    ("id", "fields"),
    [
        ("C", {"customData": {"owner": "me"}}),
        ("C", {"neverHeardOf": 1}),
        ("C", {"fillStyle": "hachure"}),
        ("C", {"roundness": None}),
        ("C_label", {"fontFamily": 3}),
        ("C_label", {"angle": 1}),
        ("C_label", {"y": 200}),
        ("Note", {"scale": [0, 0]}),
        ("Note", {"link": "#there"}),
        ("B-C", {"strokeWidth": 4}),
        ("B-C", {"endArrowhead": "triangle"}),
        ("F", {"opacity": 0}),
        ("F", {"type": "magicframe"}),
    ],
)
def test_a_field_keeps_its_value_whether_it_is_known_or_not(id, fields):
    assert classes(judged(with_fields(SOLVED, id, **fields), CONNECT)) == ["bystander_changed"]


@pytest.mark.parametrize(
    "fields",
    [{"seed": 5, "version": 9, "updated": 1}, {"customData": None}, {"newFlag": False}],
)
def test_bookkeeping_and_unset_fields_change_nothing(fields):
    assert judged(with_fields(SOLVED, "C", **fields), CONNECT).passed


def test_a_link_is_held_to_its_address_as_the_app_cleans_it():
    task = world(with_fields(drawing(*START), "C", link=' #say "a"'), CONNECT)
    assert verdict_on_file(task, with_fields(SOLVED, "C", link="#say &quot;a&quot;")).passed
    assert not verdict_on_file(task, with_fields(SOLVED, "C", link="#elsewhere")).passed


def test_an_image_is_held_to_its_bytes_and_not_to_their_name():
    def with_image(document, name, root, shape):
        svg = f'<svg xmlns="http://www.w3.org/2000/svg" {root}><{shape}/></svg>'
        address = "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()
        file = json.loads(with_fields(document, "Note", type="image", fileId=name))
        return json.dumps(file | {"files": {name: {"dataURL": address}}}).encode()

    task = world(with_image(drawing(*START), "one", "", "rect"), CONNECT)
    assert verdict_on_file(task, with_image(SOLVED, "two", 'width="50"', "rect")).passed
    assert "picture" in said(verdict_on_file(task, with_image(SOLVED, "one", "", "circle")))


def test_an_element_of_an_unknown_type_may_not_be_added():
    note = {"id": "n", "type": "stickynote", "x": 0, "y": 0, "width": 90, "height": 90}
    verdict = judged(edited(SOLVED, lambda all: all.update(n=note)), CONNECT)
    assert "does not know" in said(verdict)


def test_something_new_has_values_from_the_apps_controls_or_from_the_drawing():
    def passes(start, width):
        answer = with_fields(
            with_fields(SOLVED, BC.id, strokeWidth=start), AB.id, strokeWidth=width
        )
        task = world(with_fields(drawing(*START), BC.id, strokeWidth=start), CONNECT)
        return verdict_on_file(task, answer).passed

    assert [passes(2, width) for width in (1, 3, 4, 0.5, 6)] == [True, True, True, False, False]
    assert passes(6, 6)


def test_a_task_allows_the_very_values_that_its_author_gave_and_no_others(owner):
    def answer(data, width):
        return with_fields(with_fields(SOLVED, "C", customData=data), AB.id, strokeWidth=width)

    goal = answer({"a": 1}, 0.5)
    task = draft_from("excalidraw", drawing(*START), goal, Options("t", "T"), owner).world
    assert verdict_on_file(task, goal).passed
    assert verdict_on_file(task, SOLVED).passed
    for wrong in answer({"a": 2}, 0.5), answer({"a": 1}, 0.1), with_fields(goal, "C", opacity=50):
        assert not verdict_on_file(task, wrong).passed


@pytest.mark.parametrize(
    ("points", "words"),
    [
        ([165, 35, 230, -60, 295, 35], None),
        ([80, -5, 80, -40, 380, -40, 380, -5], None),
        ([165, 35, 298, 30, 275, 35], "pointing the other"),
        ([165, 35, 294, 35, 295, 35], "head"),
        ([165, 35, 230, 9000, 295, 35], "far away"),
        ([165, 35, *(n for x in range(170, 280, 10) for n in (x, x % 20 * 7)), 295, 35], "bends"),
    ],
)
def test_an_arrow_may_take_any_route_that_can_be_followed(points, words):
    verdict = judged(but(altered(AB, points=points)), CONNECT)
    assert verdict.passed == (words is None)
    assert (words or "") in said(verdict)


def test_an_arrow_that_is_bound_to_nothing_keeps_its_bends():
    loose = altered(AB, id="loose", source="", target="", points=[0, 500, 90, 560, 200, 500])
    bent = altered(loose, points=[0, 500, 90, 440, 200, 500])
    assert judged(but(AB, loose), CONNECT, start=but(loose)).passed
    assert "kept its route" in said(judged(but(AB, bent), CONNECT, start=but(loose)))


def test_between_close_steps_an_arrow_still_has_a_direction_and_a_length():
    near = altered(B, x=200)
    for points, words in ([195, 35, 165, 35], "pointing the other"), ([180, 35, 181, 35], "short"):
        answer = [A, near, altered(AB, points=points)]
        assert words in said(judged(answer, CONNECT, start=[A, near]))


def test_the_order_of_elements_matters_only_where_one_hides_another():
    ground = step("Ground", 280, 180, label="", width=520, height=120, fill="#ffec99")
    start = [ground, *START]

    def verdict(*items):
        return judged([*items, AB], CONNECT, start=start)

    assert verdict(ground, *reversed(START)).passed
    assert '"C" cannot be seen' in said(verdict(*START, ground))


def test_a_new_step_may_not_cover_the_label_of_an_arrow():
    far = altered(C, y=600)
    start, goal = [B, far, arrow(B, far, label="then")], {"exists": {"label": "N"}}
    for fill in "", "#ffffff":
        cover = step("N", 300, 300, fill=fill)
        assert "The label of the arrow" in said(judged([*start, cover], goal, start=start))
    assert judged([*start, step("N", 400, 150)], goal, start=start).passed


def test_a_frame_may_not_cut_off_an_arrow():
    inside = step("In", 920, 20, frame="F")
    answer = drawing(*but(inside, leaving := arrow(inside, B)))
    goal = {"connected": {"from": "In", "to": "B"}}
    assert judged(answer, goal, start=but(inside)).passed
    clipped = with_fields(answer, leaving.id, frameId="F")
    assert "cannot be seen" in said(judged(clipped, goal, start=but(inside)))


def test_a_step_is_in_a_frame_that_it_was_put_into_as_it_is_turned():
    goal = {"inside": {"steps": ["A"], "frame": "F"}}, {"in_frame": {"steps": ["A"], "frame": "F"}}
    assert judged(but(altered(A, x=920, y=5)), *goal).passed
    turned = with_fields(drawing(*but(altered(A, x=920, y=5))), "A", angle=math.pi / 2)
    assert "c1" in unmet(judged(turned, *goal, free=[{"of": ["A"], "aspects": ["looks"]}]))


def test_a_filled_step_may_cover_others_only_where_its_author_put_it():
    note, near = text("Note", 40, 420), {"x": 0, "y": 400, "width": 160, "height": 70}
    goal = {"exists": {"label": "N", "near": near}}, {"styled": {"step": "N", "fill": "white"}}
    overlaps = [{"steps": ["N", "Note"], "share": 1}]
    start = [A, note, far := step("Far", 600, 400), arrow(A, far)]

    def verdict(x, y):
        answer = drawing(*start, step("N", x, y, fill="#ffffff"))
        on_top = edited(answer, lambda all: all.update(N=all.pop("N")))
        return judged(on_top, *goal, start=start, overlaps=overlaps)

    assert verdict(0, 400).passed
    assert "head" in said(verdict(480, 328))


def test_a_text_may_meet_an_arrows_label_only_where_its_author_put_it():
    far = altered(B, x=600)
    start, answer = [A, far], [A, far, arrow(A, far, label="then"), text("N", 372, 22)]
    goal = {"connected": {"from": "A", "to": "B", "label": "then"}}
    for y, passes in (22, True), (300, False):
        near = {"x": 372, "y": y, "width": 80, "height": 25}
        new = {"exists": {"label": "N", "near": near}}
        assert judged(answer, goal, new, start=start).passed == passes


@pytest.mark.parametrize(("alignment", "passes"), [("right", True), ("end", False)])
def test_a_text_may_have_only_the_alignments_that_the_app_knows(alignment, passes):
    note = text("Note", 0, 300)
    answer = with_fields(drawing(A, B, note, AB), "Note", textAlign=alignment)
    assert judged(answer, CONNECT, start=[A, B, note]).passed == passes


def test_the_memory_for_a_pile_grows_as_its_depth_does():
    def peak(depth):
        pile = [
            item
            for n in range(depth)
            for item in (step(f"b{n}", 0, 400, label=""), text(f"t{n}", 40, 420))
        ]
        task, answer = world(drawing(A, B, *pile), CONNECT), drawing(A, B, *pile, AB)
        tracemalloc.start()
        assert verdict_on_file(task, answer).passed
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(1400) < 2.6 * peak(700)


@pytest.mark.parametrize(
    ("fill", "style", "passes"),
    [("#fff5f5", "solid", True), ("#ffc9c9", "hachure", True), ("#fff5f5", "hachure", False)],
)
def test_a_fill_that_is_asked_for_must_show_as_hatching_too(fill, style, passes):
    answer = with_fields(drawing(*but(altered(A, fill=fill))), "A", fillStyle=style)
    verdict = judged(answer, {"styled": {"step": "A", "fill": "red"}})
    assert verdict.passed == passes, said(verdict)


@pytest.mark.parametrize(
    ("label", "lines", "passes"),
    [
        ("Receive it", "Receive\nit", True),
        ("Receive", "Rec\neive", False),
        ("Internationalisation", "International\nisation", True),
    ],
)
def test_a_label_breaks_within_a_word_only_if_that_has_no_room(label, lines, passes):
    def break_lines(elements):
        [text] = (one for one in elements.values() if one.get("containerId") == "A")
        text.update(text=lines, height=50, y=10)

    answer = edited(drawing(*but(altered(A, label=label))), break_lines)
    verdict = judged(answer, {"labelled": {"step": "A", "label": label}})
    assert verdict.passed == passes, said(verdict)
