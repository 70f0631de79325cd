"""A task from two drawings."""

import json
import re
from contextlib import suppress
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from lxml import etree

from practonaut.base.errors import BadInput, Refusal
from practonaut.kinds.diagram.agents.random_moves import random_move
from practonaut.kinds.diagram.apps.bpmn.documents import MODEL, parsed
from practonaut.kinds.diagram.authoring.drafts import Options, draft_from, finished
from practonaut.kinds.diagram.authoring.review import review
from practonaut.kinds.diagram.authoring.takes import compare
from practonaut.kinds.diagram.board.items import altered
from practonaut.kinds.diagram.traits import traits_of
from practonaut.v1.board_pb2 import Arrow
from practonaut.validation.self_checks import problems_of
from practonaut.worlds.instances import instance_of
from tests.boards import (
    arrow,
    chain,
    client_on,
    drawing,
    edited,
    frame,
    seen,
    step,
    text,
    with_new_ids,
)
from tests.commands import run, run_json
from tests.kinds.diagram.authoring.drafting import START, A, B, C, drafted, made


def test_a_goal_drawn_from_scratch_gives_the_smallest_change(owner):
    goal = with_new_ids(drawing(*START, arrow(B, C, label="next", heads="both")))
    assert made(owner, goal)[1] == ['A two-headed arrow labelled "next" joins "B" and "C".']


def test_what_the_author_moved_is_free_but_cannot_be_piled_up(owner):
    moved = altered(B, x=700)
    new = step("N", 300)
    world, sentences, _ = made(owner, [A, moved, C, new, arrow(A, new), arrow(new, moved)])
    assert len(sentences) == 5

    def passes(b, c=C):
        return owner.check_file(world, drawing(A, b, c, new, arrow(A, new), arrow(new, b))).passed

    assert passes(altered(B, x=600, y=-90))
    assert not passes(altered(B, x=310, y=10))
    assert not passes(moved, altered(C, y=300))


def test_equal_and_missing_labels_are_told_apart_in_words(owner):
    twins = [
        step("t1", 0, 250, label="Retry"),
        step("t2", 400, 450, label="Retry"),
        step("blank", 700, 0, label=""),
    ]
    _, sentences, _ = made(
        owner, [*START, twins[0], altered(twins[1], fill="#ffc9c9")], [*START, *twins]
    )
    assert sentences == [
        '"Retry" (below "C") has the fill red.',
        'Unlabelled rectangle (right of "B") is gone.',
    ]


def test_a_text_on_an_empty_box_is_its_label(owner):
    box = step("box", 0, 250, label="")
    _, sentences, notes = made(owner, [*START, box, text("Cache", 40, 270)], [*START, box])
    assert sentences == ['Unlabelled rectangle (below "A") is relabelled "Cache".']
    assert "read as its label" in notes


def test_a_text_beside_an_arrow_is_its_caption_and_a_label_will_do(owner):
    world, _, notes = made(owner, [*START, text("calls", 240, 0)])
    assert "read as its caption" in notes
    assert owner.check_file(world, drawing(A, B, C, arrow(A, B, label="calls"))).passed
    assert not owner.check_file(world, drawing(*START, text("calls", 0, 400))).passed


def test_a_new_arrow_that_ends_at_a_step_is_attached(owner):
    _, sentences, notes = made(owner, [*START, arrow(B, C, source="", target="")])
    assert sentences == ['An arrow leads from "B" to "C".']
    assert "read as attached" in notes
    assert notes.startswith("Your goal drawing as it stands would fail `check`")


def test_an_arrow_that_was_redrawn_unbound_is_said_to_fail_the_authors_own_file(owner):
    goal = [A, B, C, arrow(A, B, id="again", target=""), arrow(B, C)]
    world, _, notes = made(owner, goal)
    assert not owner.check_file(world, drawing(*goal)).passed
    assert "would fail `check`" in notes
    assert 'An arrow ends at "A" and "B" without being bound to both' in notes


LOOSE = Arrow(id="loose", heads="end", points=[0, 500, 150, 500])
LOOP = Arrow(id="loop", source="C", target="C", heads="end", points=[440, 245, 480, 200, 520, 245])


@pytest.mark.parametrize("ids", [lambda same: same, with_new_ids], ids=["same ids", "new ids"])
@pytest.mark.parametrize(
    ("old", "change", "named"),
    [
        (LOOSE, {"label": "async"}, "the label of the loose arrow at (0, 500)"),
        (LOOSE, {"points": [0, 560, 150, 560]}, "the place of the loose arrow"),
        (LOOSE, {"heads": "both"}, "the style of the loose arrow"),
        (LOOSE, {"label": "async", "points": [0, 560, 150, 560]}, "the loose arrow at"),
        (LOOSE, {"target": "C", "points": [0, 500, 395, 300]}, "the changes to the loose arrow"),
        (LOOP, {"label": "retry"}, "the label of the arrow from a step to itself"),
    ],
    ids=range(6),
)
def test_an_altered_loose_arrow_is_the_same_arrow_and_is_left_out(owner, ids, old, change, named):
    job = [*START, arrow(B, C)]
    goal = ids(drawing(*job, altered(old, **change)))
    world, sentences, notes = made(owner, goal, [*START, old])
    assert sentences == ['An arrow leads from "B" to "C".']
    assert named in notes
    assert "would fail" not in notes
    assert all(owner.check_file(world, one).passed for one in (goal, drawing(*job, old)))


def test_a_loose_arrow_that_is_attached_need_not_be_deleted(owner):
    half = arrow(B, C, target="")
    instance = finished(drafted(owner, [*START, arrow(B, C)], [*START, half]), owner)
    assert [move.name for move in instance.oracle.reference] == ["reconnect_end"]
    assert owner.check_world(instance.world).conditions[1].text == (
        'The loose arrow from "B" is gone, or has become an arrow that is asked for here.'
    )


@pytest.mark.parametrize(
    ("ids", "x"), [(lambda same: same, 90), (with_new_ids, 0)], ids=["moved too", "new ids"]
)
def test_a_namesake_that_grows_to_fit_its_new_label_is_relabelled(owner, ids, x):
    jobs = [step(f"j{y}", 0, y, label="job", width=60, height=44) for y in (250, 600)]
    grown = altered(jobs[0], label="A longer name", height=135, x=x)
    _, sentences, _ = made(owner, ids(drawing(*START, grown, jobs[1])), [*START, *jobs])
    assert sentences == ['"job" (directly below "A") is relabelled "A longer name".']


def test_a_shape_that_no_action_makes_is_left_out_and_its_step_stays(owner):
    start = instance_of("bpmn/label-branches").world.document
    model = parsed(start)
    called, renamed, *_ = (one for one in model.iter("{*}*") if one.tag.lower().endswith("task"))
    called.tag = f"{MODEL}callActivity"
    renamed.set("name", "Renamed")
    draft = draft_from("bpmn", start, etree.tostring(model), Options("t", "T"), owner)
    assert [one.WhichOneof("kind") for one in draft.world.goal.conditions] == ["labelled"]
    assert f'the shape of "{called.get("name")}"' in draft.notes[0]


def test_a_step_that_is_drawn_inside_another_is_named_as_left_out(owner):
    around = step("Zone", 370, 220, width=220, height=300)
    _, _, notes = made(owner, [*START, around, step("Cache", 400, 420)])
    assert notes == 'Left out, and accepted either way: having "C" and "Cache" inside "Zone".'


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        (edited(drawing(*START), lambda e: e["A_label"].update(fontSize=36)), 'looks of "A"'),
        (drawing(*START, LOOP), "adding the arrow from a step to itself at (440, 245)"),
        (drawing(A, B, altered(C, y=270), arrow(A, B)), 'the place of "C"'),
        (with_new_ids(drawing(*START)), "never judged, such as ids"),
    ],
    ids=range(4),
)
def test_a_difference_that_makes_no_task_is_named(owner, goal, cause):
    with pytest.raises(BadInput, match=re.escape(cause)):
        drafted(owner, goal)


def test_what_no_action_can_make_is_named_and_accepted_either_way(owner):
    def decorate(elements):
        elements["A_label"]["fontSize"] = 28
        elements["pen"] = {
            "id": "pen",
            "type": "freedraw",
            "x": 0,
            "y": 300,
            "points": [[0, 0], [50, 20]],
        }

    plain = drawing(*START, arrow(B, C))
    world, sentences, notes = made(owner, edited(plain, decorate))
    assert len(sentences) == 1
    assert 'the looks of "A"' in notes
    assert "adding the freehand stroke" in notes
    assert owner.check_file(world, plain).passed


def test_a_new_arrangement_becomes_conditions(owner):
    _, sentences, notes = made(owner, [A, B, altered(C, x=800, y=0), arrow(A, B)])
    assert sentences[:2] == [
        '"A", "B" and "C" lie in one row.',
        'From left to right come "A", "B" and "C".',
    ]
    assert "arrangement is the goal" in notes


def test_a_second_take_keeps_what_both_meet(owner):
    job = [*START, arrow(B, C)]
    first = drafted(owner, [*job, step("Oops", 0, 500)])
    second = drafted(owner, [*job, step("Slip", 0, 600)])
    assert not review([first, second], {}, {}, owner).contradictory
    assert [move.name for move in finished(first, owner).oracle.reference] == ["connect"]
    red, blue = (
        drafted(owner, [altered(A, fill=fill), *job[1:]]) for fill in ("#ffc9c9", "#a5d8ff")
    )
    assert compare(red, blue, owner).contradictory


@settings(max_examples=12)
@given(
    st.sampled_from(["excalidraw/group", "excalidraw/rename-frame", "bpmn/label-branches"]),
    st.integers(0, 10**6),
)
# A new step and a new frame get the same label.
@example(task="excalidraw/group", seed=6752)
# An event is put against another.
@example(task="bpmn/label-branches", seed=21)
def test_random_edits_become_a_valid_task_that_accepts_them(owner, task, seed):
    world = instance_of(task).world
    chance = Random(seed)
    client = client_on(owner, world)
    for _ in range(6):
        with suppress(Refusal):
            client.act(**random_move(seen(client), traits_of(world.app), chance))
    client.act("add_step", {"label": "One more"})
    goal = owner.export(client.id).data
    instance = finished(
        draft_from(world.app, world.document, goal, Options("t", "T"), owner), owner
    )
    assert list(problems_of(instance, owner)) == []
    assert owner.check_file(instance.world, goal).passed


@pytest.fixture
def files(tmp_path):
    def write(name, data):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return write


@pytest.mark.slow
def test_from_two_large_drawings_to_a_score(files, tmp_path):
    items = chain(500)
    start = files("a.excalidraw", drawing(*items))
    goal = files("b.excalidraw", drawing(*items, arrow(items[0], items[25])))
    making = "tasks", "from-scenes", start, goal, "--out", tmp_path / "task"
    assert 'An arrow leads from "S0" to "S25"' in run(*making, "--prompt", "Link them.").stdout
    assert json.loads((tmp_path / "task/world/world.json").read_text())["prompt"] == "Link them."
    assert (tmp_path / "task/world/start.excalidraw").read_bytes() == start.read_bytes()
    assert "<svg" in (tmp_path / "task/before-after.svg").read_text()
    assert "--force" in run(*making, code=2).stderr
    run(*making, "--force")
    bench = run_json(
        "bench",
        "--agent",
        "oracle",
        "--world",
        tmp_path / "task/world",
        "--oracle",
        tmp_path / "task/oracle.json",
    )
    assert bench["summary"]["passed"] == 1


def stamped(items, version):
    return edited(drawing(*items), lambda e: e["A"].update(version=version, updated=version))


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        (stamped(START, 5), "are the same"),
        (stamped(START[:3], 2), "look swapped"),
        (drawing(), "goal drawing is empty"),
        (b"", "goal.excalidraw: It is empty"),
        (drawing(*START)[:99], "goal.excalidraw: It is not an Excalidraw drawing, or is damaged"),
        (b" " * (50 * 2**20 + 1), "larger than 50 MiB"),
    ],
    ids=range(6),
)
def test_a_bad_pair_is_refused_with_its_cause_and_nothing_is_written(files, tmp_path, goal, cause):
    pair = files("start.excalidraw", stamped(START, 5)), files("goal.excalidraw", goal)
    assert cause in run("tasks", "from-scenes", *pair, "--out", tmp_path / "task", code=2).stderr
    assert not (tmp_path / "task").exists()


def passes_with(owner, task, **params):
    client = client_on(owner, task)
    client.act("add_step", {"label": "N"} | params)
    return client.finish().passed


def test_a_white_label_on_black_does_not_excuse_a_black_one(owner):
    def whiten(elements):
        [label] = (one for one in elements.values() if one.get("containerId") == "N")
        label["strokeColor"] = "#ffffff"

    task = made(owner, edited(drawing(*START, step("N", 0, 250, fill="#1e1e1e")), whiten))[0]
    assert passes_with(owner, task, fill="black", stroke="white")
    assert not passes_with(owner, task, fill="black")


def test_a_step_over_a_frames_edge_frees_that_and_no_more(owner):
    start = [*START, frame("F", 0, 400, 300, 200)]
    task = made(owner, [*start, step("N", 170, 450, frame="F")], start)[0]
    assert passes_with(owner, task, frame="F", x=170, y=450)
    assert not passes_with(owner, task, frame="F", x=170, y=450, stroke="white")


def test_a_larger_change_is_not_played_more_often(owner, monkeypatch):
    opened = []
    open_session = owner.open
    monkeypatch.setattr(owner, "open", lambda *given: opened.append(1) or open_session(*given))
    start = [step("Far", 0, -300)]
    counts = []
    for size in 5, 12:
        opened.clear()
        finished(drafted(owner, [*start, *chain(size)], start), owner)
        counts.append(len(opened))
    assert counts[0] == counts[1] > 0
