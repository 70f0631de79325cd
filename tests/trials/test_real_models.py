"""Other people's BPMN models, from the `bpmn` folder in PRACTONAUT_SAMPLES."""

from random import Random

import pytest

from practonaut.kinds.diagram.apps import items_of, read_document
from practonaut.kinds.diagram.authoring.drafts import Options, draft_from
from practonaut.kinds.diagram.board.items import of_kind
from practonaut.v1.board_pb2 import Arrow, Step
from practonaut.validation.self_checks import problems_of
from tests.boards import client_on, world
from tests.kinds.diagram.authoring.drafting import task_between
from tests.kinds.diagram.checker.bpmn_rendering import Renderer, passes, try_changes
from tests.trials.samples import samples

pytestmark = pytest.mark.slow


def edits_of(start):
    """An author's edits, one of each kind that the model has a place for."""
    items = items_of("bpmn", start)
    steps = of_kind(items, Step)
    task = next(one for one in steps if one.shape.endswith("task") and one.label)
    other_shape = "manual_task" if task.shape != "manual_task" else "user_task"
    late = {"label": "Late", "shape": "boundary_event", "event": "timer"}
    yield "rename", [("rename_step", {"id": f"#{task.id}", "label": "Renamed"})]
    yield "delete", [("delete_step", {"id": f"#{task.id}"})]
    yield "reshape", [("set_style", {"id": f"#{task.id}", "shape": other_shape})]
    yield "boundary", [("add_step", late | {"attached_to": f"#{task.id}"})]
    ends = [one for one in steps if one.shape == "end_event" and one.event != "error"]
    for end in ends[:1]:
        yield "event", [("set_style", {"id": f"#{end.id}", "event": "error"})]
    flows = [one for one in of_kind(items, Arrow) if not one.locked]
    branches = [
        one for one in flows if getattr(items[one.source], "shape", "") == "exclusive_gateway"
    ]
    for flow in branches[:1]:
        yield "condition", [("set_condition", {"id": f"#{flow.id}", "condition": "${ok}"})]
        yield "label", [("label_arrow", {"id": f"#{flow.id}", "label": "if so"})]
    for flow in [one for one in branches if not one.is_default][-1:]:
        yield "default", [("set_default", {"id": f"#{flow.source}", "flow": f"#{flow.id}"})]
    for holder in [one for one in steps if one.shape == "sub_process"][-1:]:
        yield "delete a sub-process", [("delete_step", {"id": f"#{holder.id}"})]


def after(owner, start, moves):
    client = client_on(owner, world(start, app="bpmn"))
    client.act_batch(moves)
    return owner.export(client.id).data


@samples("bpmn/*")
def test_right_answers_pass_and_saving_frees_nothing(owner, path, record_property):
    start = read_document("bpmn", path)
    edits = dict(edits_of(start))
    for name, moves in edits.items():
        goal = after(owner, start, moves)
        instance = task_between(owner, "bpmn", start, goal)
        assert list(problems_of(instance, owner)) == [], name
        assert passes(instance.world, goal), name
        assert passes(instance.world, owner.convert("bpmn", goal).data), name
        guard = instance.world.goal.guard
        assert not guard.undrawn_is_free, name
        # The app gives a step that it replaces the standard size, and its boundary events follow.
        freed = {aspect for one in guard.free for aspect in one.aspects}
        assert freed <= ({"size", "place"} if name in ("reshape", "event") else set()), name
    record_property("tasks", len(edits))


@samples("bpmn/*")
def test_whatever_passes_is_drawn_right(owner, page, path, record_property):
    start, chance = read_document("bpmn", path), Random(path.name)
    edits = dict(edits_of(start))
    answer = after(owner, start, [*edits["rename"], *edits["boundary"], *edits.get("label", ())])
    goal = draft_from("bpmn", start, answer, Options("t", "T"), owner).world
    renderer = Renderer(owner, page, answer)
    touched = [params["id"][1:] for _, params in (*edits["rename"], *edits.get("label", ()))]
    ids = list(dict.fromkeys(["new_1", *touched, *chance.sample(sorted(renderer.items), 3)]))
    tally = try_changes(goal, renderer, answer, ids, chance, singles=150, pairs=10)
    record_property("changes", (tally.tried, tally.passed))
    assert not tally.wrong, "\n".join(tally.wrong)
