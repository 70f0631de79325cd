"""A condition that is made optional is not asked for, and allowed."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from practonaut.base.errors import BadInput
from practonaut.kinds.diagram.authoring.drafts import Options, draft_from, finished
from practonaut.kinds.diagram.goals.sentences import findings
from practonaut.validation.scratch import scratch_session
from practonaut.validation.self_checks import problems_of
from practonaut.worlds.formats import Move
from practonaut.worlds.instances import instance_of
from tests.boards import arrow, client_on, drawing, seen, step, unmet, world

A = step("A")
B = step("B", 400)
C = step("C", 400, 250)


def move(name, /, **params):
    return Move(name=name, params=params)


def connect(source, target, **more):
    return move("connect", **{"from": source, "to": target}, **more)


def excalidraw_job(owner):
    """A start, and changes to it, each as (words of its condition, moves, the changes it needs)."""
    d = step("D", 0, 250)
    e = step("E", 0, 500)
    f = step("F", 400, 500)
    start = world(drawing(A, B, C, d, e, f, arrow(A, B), arrow(B, C), arrow(d, e)))
    return start, {
        "step": ('new step "N"', move("add_step", label="N", x=800, y=0), ()),
        "colour": ('"N" has', move("set_style", id="N", fill="green"), ("step",)),
        "to it": ('from "B" to "N"', connect("B", "N"), ("step",)),
        "arrow": ('from "A" to "D"', connect("A", "D", label="yes"), ()),
        "caption": ('labelled "then"', move("label_arrow", id="#B-C", label="then"), ()),
        "cut": ('from "D" to "E"', move("disconnect", id="#D-E"), ()),
        "label": ('"C" is relabelled', move("rename_step", id="#C", label="Z"), ()),
        "fill": ('"A" has', move("set_style", id="A", fill="red"), ()),
        "gone": ('"F" is gone', move("delete_step", id="F"), ()),
        "group": ("One group", move("group_steps", ids=["D", "E"]), ()),
    }


def bpmn_job(owner):
    start = instance_of("bpmn/label-branches").world
    board = seen(client_on(owner, start))
    task, other = [one for one in board["steps"] if one["shape"].endswith("task")][:2]
    flow = next(one for one in board["arrows"] if one["from"] == other["id"])
    ends = {one["id"]: one.get("label") for one in board["steps"]}
    branch = next(one for one in board["arrows"] if one["to"] == task["id"])
    return start, {
        "step": ('new step "N"', move("add_step", label="N", x=200, y=600), ()),
        "second": ('new step "M"', move("add_step", label="M", x=500, y=600), ()),
        "between": ('from "N" to "M"', connect("N", "M"), ("step", "second")),
        "to it": ('" to "N"', connect(task["id"], "N"), ("step",)),
        "label": ('relabelled "Z"', move("rename_step", id=task["id"], label="Z"), ()),
        "caption": ('labelled "then"', move("label_arrow", id=branch["id"], label="then"), ()),
        "cut": (
            f'No arrow leads from "{ends[other["id"]]}"',
            move("disconnect", id=flow["id"]),
            (),
        ),
    }


@pytest.fixture(scope="module", params=[excalidraw_job, bpmn_job])
def job(request, owner):
    start, changes = request.param(owner)

    def drawn(names):
        moves = [move for name, (_, move, _) in changes.items() if name in names]
        with scratch_session(owner, start, moves) as client:
            return owner.export(client.id).data

    own = drawn(changes)
    draft = draft_from(start.app, start.document, own, Options("t", "T"), owner)
    found = findings(draft.resolved, "en")
    ids = {}
    for name, (words, _, _) in changes.items():
        ids[name] = next(one.id for one in found if words in one.text)
    return draft, changes, ids, drawn, own


def with_dependents(names, changes):
    return {name for name, (_, _, needs) in changes.items() if {name, *needs} & {*names}}


@settings(max_examples=12)
@given(st.integers(0, 10**6))
def test_with_any_conditions_optional_a_drawing_passes_with_or_without_them(owner, job, seed):
    draft, changes, ids, drawn, own = job
    chance = Random(seed)
    unticked = chance.sample([*changes], chance.randint(1, len(changes) - 2))
    optional = with_dependents(unticked, changes)
    if not (asked := sorted(changes.keys() - optional)):
        return
    draft.make_optional([ids[name] for name in unticked])
    assert {name for name, id in ids.items() if id in draft.optional} == optional
    some = with_dependents([name for name in sorted(optional) if chance.random() < 0.5], changes)
    for document in own, drawn(asked), drawn(changes.keys() - some):
        assert [error.text for error in owner.check_file(draft.world, document).errors] == []
    skipped = chance.choice(asked)
    lacking = drawn(changes.keys() - with_dependents([skipped], changes))
    assert ids[skipped] in unmet(owner.check_file(draft.world, lacking))


def test_a_task_with_optional_changes_is_valid_and_says_what_it_allows(owner, job):
    draft, _, ids, _, _ = job
    draft.make_optional([ids["step"], ids["cut"]])
    instance = finished(draft, owner)
    assert list(problems_of(instance, owner)) == []
    assert 'Allowed, but not asked for: There is a new step "N"' in instance.world.prompt
    assert all(move.params.get("label") != "N" for move in instance.oracle.reference)


def test_an_inserted_or_deleted_step_can_be_made_optional_with_its_arrows(owner):
    def task_without(goal, *words):
        draft = draft_from("excalidraw", drawing(*start), drawing(*goal), Options("t", "T"), owner)
        found = findings(draft.resolved, "en")
        draft.make_optional([one.id for one in found if any(w in one.text for w in words)])
        instance = finished(draft, owner)
        assert list(problems_of(instance, owner)) == []
        assert owner.check_file(instance.world, drawing(*goal)).passed
        return instance.world

    far = step("B", 800)
    new = step("N", 400)
    start = [A, far, C, arrow(A, far), arrow(far, C)]
    inserted = [A, far, C, new, arrow(A, new), arrow(new, far), arrow(far, C)]
    task = task_without(inserted, 'new step "N"')
    assert owner.check_file(task, drawing(A, far, C, arrow(far, C))).passed
    task = task_without([A, C, arrow(A, C)], "is gone")
    assert owner.check_file(task, drawing(*start, arrow(A, C))).passed


def test_only_that_change_is_allowed(owner):
    optional = [
        {"id": "new", "exists": {"label": "N"}},
        {"id": "label", "labelled": {"step": "C", "label": "Z"}},
        {"id": "arrow", "connected": {"from": "B", "to": "C"}},
    ]
    task = world(drawing(A, B, C), {"connected": {"from": "A", "to": "B"}}, optional=optional)
    done = [A, B, arrow(A, B)]
    for wrong in (
        [C, step("Other", 0, 250)],
        [C, step("N", 0, 250), step("N2", 0, 500, label="N")],
        [C, step("N", 10, 10)],
        [step("C", 400, 250, label="Y")],
        [C, arrow(C, B)],
        [C, arrow(B, C), arrow(B, C, id="again")],
    ):
        assert unmet(owner.check_file(task, drawing(*done, *wrong))) == ["rest"]


def test_an_optional_step_does_not_take_the_place_of_an_equal_one_that_is_asked_for(owner):
    def hen(name, x):
        return {"exists": {"label": "Hen", "name": name, "near": {"x": x, "y": 250}}}

    task = world(drawing(A), hen("@one", 0), optional=[{"id": "two"} | hen("@two", 400)])
    hens = [step(f"hen{x}", x, 250, label="Hen") for x in (400, 0, 200)]
    passed = [owner.check_file(task, drawing(A, *hens[:count])).passed for count in range(4)]
    assert passed == [False, True, True, False]


def test_a_condition_cannot_name_a_step_that_is_only_optional(owner):
    optional = [{"id": "new", "exists": {"label": "N"}}]
    task = world(drawing(A), {"connected": {"from": "A", "to": "N"}}, optional=optional)
    with pytest.raises(BadInput, match='names "N"'):
        owner.check_world(task)
