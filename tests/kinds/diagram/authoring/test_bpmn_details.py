"""Tasks from two BPMN models that differ in conditions, kinds of event and attachment."""

import pytest

from practonaut.base.errors import BadInput
from practonaut.kinds.diagram.apps import items_of
from practonaut.kinds.diagram.board.items import board_of
from practonaut.kinds.diagram.goals import describe
from practonaut.validation.self_checks import problems_of
from practonaut.worlds.instances import instance_of, publish
from tests.boards import client_on, drawing, step, world
from tests.kinds.diagram.apps.bpmn_models import ORDERS, rewritten
from tests.kinds.diagram.authoring.drafting import task_between


def after(owner, *moves):
    client = client_on(owner, world(ORDERS, app="bpmn"))
    client.act_batch(moves)
    return owner.export(client.id).data


def task(owner, goal, start=ORDERS):
    """A valid task, which the author's own model passes."""
    instance = task_between(owner, "bpmn", start, goal)
    assert list(problems_of(instance, owner)) == []
    assert owner.check_file(instance.world, goal).passed
    return instance


def sentences(instance, language="en"):
    board = board_of(items_of("bpmn", instance.world.document).values())
    return [one.text for one in describe(instance.world.goal, board, language)]


def misses(instance):
    return [miss.name for miss in instance.oracle.near_misses]


def test_an_edited_condition_is_asked_for_and_no_other_will_do(owner, tmp_path):
    goal = rewritten(ORDERS, "${paid}", "${paid and due}")
    instance = task(owner, goal)
    assert sentences(instance) == [
        'An arrow with the condition "${paid and due}" leads from "Paid?" to "Deliver".',
        "Everything else stays as it was.",
    ]
    assert 'mit der Bedingung "${paid and due}"' in sentences(instance, "de")[0]
    assert "wrong condition" in misses(instance)
    [error] = owner.check_file(instance.world, rewritten(ORDERS, "${paid}", "${false}")).errors
    assert 'has the condition "${false}", not "${paid and due}"' in error.text
    assert not owner.check_file(instance.world, rewritten(goal, "juel", "groovy")).passed
    publish(instance, tmp_path / "task", named=False)
    assert "${paid and due}" in instance_of(str(tmp_path / "task")).world.prompt


def test_another_default_flow_is_asked_for(owner):
    goal = after(
        owner,
        ("set_default", {"id": "Paid?", "flow": "yes"}),
        ("set_condition", {"id": "no", "condition": "${unpaid}"}),
    )
    said = " ".join(sentences(task(owner, goal)))
    assert "with no condition that is the default flow" in said
    assert '"${unpaid}" that is not the default flow' in said


def test_a_new_error_end_is_no_plain_end(owner):
    def ending(event):
        end = {"label": "Failed", "shape": "end_event", "event": event, "x": 500, "y": 402}
        return after(owner, ("add_step", end), ("connect", {"from": "Remind", "to": "Failed"}))

    instance = task(owner, ending("error"))
    assert '"Failed" has the event kind error.' in sentences(instance)
    assert '"Failed" hat die Ereignisart Fehler.' in sentences(instance, "de")
    assert "wrong event" in misses(instance)
    assert not owner.check_file(instance.world, ending("none")).passed


def test_an_event_of_another_kind_is_asked_for(owner):
    goal = rewritten(ORDERS, 'messageEventDefinition messageRef="order"', "timerEventDefinition")
    assert sentences(task(owner, goal))[0] == '"Ordered" has the event kind timer.'


def test_a_boundary_event_is_asked_for_on_its_activity(owner):
    def late(host):
        event = {"shape": "boundary_event", "event": "timer_non_interrupting", "attached_to": host}
        return after(owner, ("add_step", {"label": "Late"} | event))

    instance = task(owner, late("Remind"))
    assert sentences(instance)[1:3] == [
        '"Late" has the event kind timer (non-interrupting).',
        '"Late" is attached to the border of "Remind".',
    ]
    assert '"Late" ist am Rand von "Remind" angeheftet.' in sentences(instance, "de")
    assert not owner.check_file(instance.world, late("Check")).passed
    moved = task(owner, late("Check"), start=late("Remind"))
    assert sentences(moved)[0] == '"Late" is attached to the border of "Check".'


@pytest.mark.parametrize(("y", "height"), [(160, 200), (290, 290)])
def test_a_job_is_asked_for_in_its_sub_process_which_may_have_to_grow(owner, y, height):
    goal = after(
        owner,
        ("resize_step", {"id": "Deliver", "width": 360, "height": height}),
        ("add_step", {"label": "Ship", "x": 700, "y": y}),
        ("connect", {"from": "Pack", "to": "Ship"}),
    )
    instance = task(owner, goal)
    assert '"Ship" lies inside the sub-process "Deliver".' in sentences(instance)
    assert '"Ship" liegt im Teilprozess "Deliver".' in sentences(instance, "de")


def test_a_job_that_moves_into_a_sub_process_leaves_its_flows_behind(owner):
    goal = after(
        owner,
        ("disconnect", {"id": "no"}),
        ("move_step", {"id": "Remind", "x": 700, "y": 160}),
        ("connect", {"from": "Pack", "to": "Remind"}),
    )
    assert '"Remind" lies inside the sub-process "Deliver".' in sentences(task(owner, goal))


def test_a_drawing_cannot_be_asked_for_what_only_a_model_has(owner):
    asking = world(drawing(step("A")), {"styled": {"step": "A", "event": "timer"}})
    with pytest.raises(BadInput, match="only a BPMN model"):
        owner.check_world(asking)
