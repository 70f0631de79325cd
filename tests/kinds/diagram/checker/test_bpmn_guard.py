"""In a BPMN model, all that the goal does not free stays, and all that is new is ordinary."""

import json
from pathlib import Path

import pytest

from practonaut.base.errors import BadInput
from practonaut.kinds.diagram.apps import usable_document
from practonaut.kinds.diagram.authoring.drafts import Options, draft_from, finished
from practonaut.v1.host_pb2 import PIXELS
from practonaut.validation.self_checks import problems_of
from practonaut.worlds.instances import instance_of
from tests.boards import client_on, world
from tests.kinds.diagram.apps.bpmn_models import ORDERS, rewritten
from tests.kinds.diagram.checker.judged import verdict_on_file
from tests.pixels import Screen

CASES = Path(__file__).with_name("bpmn_cases")
RENAME = {"labelled": {"step": "Remind", "label": "Warn"}}
RENAMED = ('name="Remind"', 'name="Warn"')
PLANE_END = "</bpmndi:BPMNPlane>"
DIAGRAM_END = "</bpmndi:BPMNDiagram>"
PACK = '<bpmndi:BPMNShape id="pack_di" bpmnElement="pack"><dc:Bounds x="510" y="160" width="100" height="80"/></bpmndi:BPMNShape>'  # noqa: E501
COLLAPSED = rewritten(ORDERS, 'isExpanded="true"', 'isExpanded="false"')
WITH_ITS_PLANE = rewritten(
    COLLAPSED,
    *(PACK, ""),
    DIAGRAM_END,
    f'{DIAGRAM_END}<bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="deliver">{PACK}'
    f"{PLANE_END}{DIAGRAM_END}",
)
# A new end event after "Remind".
ENDING = ({"exists": {"label": "Over"}}, {"connected": {"from": "Remind", "to": "Over"}})
ENDED = rewritten(
    ORDERS,
    "</process>",
    '<endEvent id="over" name="Over"></endEvent>'
    '<sequenceFlow id="new" sourceRef="remind" targetRef="over"></sequenceFlow></process>',
    PLANE_END,
    '<bpmndi:BPMNShape bpmnElement="over"><dc:Bounds x="520" y="402" width="36" height="36"/>'
    '</bpmndi:BPMNShape><bpmndi:BPMNEdge bpmnElement="new"><di:waypoint x="420" y="420"/>'
    f'<di:waypoint x="520" y="420"/></bpmndi:BPMNEdge>{PLANE_END}',
)


def errors(start, conditions, answer):
    verdict = verdict_on_file(world(start, *conditions, app="bpmn"), answer)
    assert verdict.passed == (not verdict.errors)
    return " ".join(error.text for error in verdict.errors)


def case(folder, name):
    return usable_document("bpmn", (CASES / folder / f"{name}.bpmn").read_bytes())


def task_from(folder, owner):
    start, goal = case(folder, "start"), case(folder, "goal")
    instance = finished(draft_from("bpmn", start, goal, Options("t", "T"), owner), owner)
    assert list(problems_of(instance, owner)) == []
    return instance.world


@pytest.mark.parametrize(
    "harm",
    [
        ("${paid}", "${false}"),
        ('language="juel"', 'language="groovy"'),
        (' default="no"', ""),
        (' default="no"', ' default="yes"'),
        ("messageEventDefinition messageRef=", "signalEventDefinition signalRef="),
        (' messageRef="order"', ""),
        ('name="Order"', 'name="Offer"'),
        ('<task id="pack"', '<task isForCompensation="true" id="pack"'),
        ("Look twice</documentation>", "Look twice</documentation><standardLoopCharacteristics/>"),
        ("Look twice", "Look once"),
        ('"clerk"', '"boss"'),
        ('<sequenceFlow id="f1"', '<association id="f1"'),
        ('name="Deliver"', 'name="Deliver" triggeredByEvent="true"'),
        ('isExecutable="true"', 'isExecutable="false"'),
        ('targetNamespace="urn:test"', 'targetNamespace="urn:other"'),
        ('isMarkerVisible="true"', 'isMarkerVisible="false"'),
        *(
            ('id="check_di"', f'id="check_di" {name}="#ff0000"')
            for name in ("bioc:stroke", "bioc:fill", "color:border-color", "color:background-color")
        ),
        ('id="check_di"', 'id="check_di" fill="#000"'),
        ('id="check_di"', 'id="check_di" x:hidden="true"'),
        ("<bpmndi:BPMNLabel>", '<bpmndi:BPMNLabel color:color="#ffffff">'),
        ('x="350" y="152"', 'x="220" y="190"'),
        ('x="350" y="152" width="40"', 'x="368" y="100" width="2"'),
        ('width="40" height="14"', 'width="40"'),
        ('x="190" y="160"', 'x="1_90" y="160"'),
        ('<di:waypoint x="900" y="200"/>', '<di:waypoint x="840" y="500"/>'),
        ("</process>", '<task id="undrawn"/></process>'),
    ],
    ids=lambda harm: harm[1][-40:] or f"no{harm[0]}",
)
def test_a_bystander_keeps_each_of_its_fields(harm):
    assert errors(ORDERS, [RENAME], rewritten(ORDERS, *RENAMED, *harm))


@pytest.mark.parametrize(
    "respelling",
    [
        ('<task id="pack"', '<task isForCompensation="false" startQuantity="1" id="pack"'),
        ('name="Check"', 'name="Check" x:note=""'),
        ("<documentation>", "<incoming>f1</incoming><extensionElements/><documentation>"),
        ("${paid}", "\n  <![CDATA[${paid}]]><!-- as agreed -->\n"),
        ('id="orders"', 'id="orders" exporter="Another tool" exporterVersion="2"'),
        ('id="check_di"', 'id="check_di" bioc:fill="#FFFFFF" isHorizontal="true"'),
        ('x="350" y="152"', 'x="380" y="160"'),
        ('"order"', '"order_2"'),
        (' isMarkerVisible="true"', ""),
    ],
    ids=lambda pair: pair[1][-30:],
)
def test_what_changes_neither_picture_nor_meaning_is_free(respelling):
    assert errors(ORDERS, [RENAME], rewritten(ORDERS, *RENAMED, *respelling)) == ""


@pytest.mark.parametrize(
    "oddity",
    [
        ("</endEvent>", "<terminateEventDefinition/></endEvent>"),
        ("</endEvent>", '<messageEventDefinition messageRef="order"/></endEvent>'),
        (
            'targetRef="over">',
            'targetRef="over"><conditionExpression>${paid}</conditionExpression>',
        ),
        ('targetRef="over">', 'targetRef="over"><conditionExpression/>'),
        ('<task id="remind"', '<task default="new" id="remind"'),
        ('name="Over"', 'name="Over" x:async="true"'),
        ('bpmnElement="new"', 'bpmnElement="new" color:border-color="#fefefe"'),
        ('bpmnElement="over"', 'bpmnElement="over" bioc:fill="#000000"'),
        ('"over"', '"vorüber"'),
        (
            *('<sequenceFlow id="new" sourceRef="remind" targetRef="over"></sequenceFlow>', ""),
            *(
                'name="Pack"/>',
                'name="Pack"/><sequenceFlow id="new" sourceRef="remind" targetRef="over"/>',
            ),
        ),
        (
            *('<endEvent id="over" name="Over"></endEvent>', ""),
            *('name="Pack"/>', 'name="Pack"/><endEvent id="over" name="Over"/>'),
        ),
    ],
    ids=lambda pair: pair[-1][-40:],
)
def test_something_new_has_nothing_that_was_not_asked_for(oddity):
    assert errors(ORDERS, ENDING, ENDED) == ""
    assert errors(ORDERS, ENDING, rewritten(ENDED, *oddity))


def test_another_shape_loses_only_what_the_app_takes_from_it(owner):
    goal = [{"styled": {"step": "Check", "shape": "service_task"}}]
    client = client_on(owner, world(ORDERS, *goal, app="bpmn"))
    client.act("set_style", {"id": "Check", "shape": "service_task"})
    assert client.finish().passed
    by_file = rewritten(ORDERS, "userTask", "serviceTask")
    assert errors(ORDERS, goal, by_file) == ""
    for harm in (
        ('"clerk"', '"boss"'),
        ("<documentation>Look twice</documentation>", ""),
        ("</documentation>", "</documentation><standardLoopCharacteristics/>"),
    ):
        assert errors(ORDERS, goal, rewritten(by_file, *harm))


def test_a_boundary_event_must_be_drawn_on_the_border():
    goal = [{"exists": {"label": "Late"}}, {"attached": {"step": "Late", "holder": "Remind"}}]

    def at(y):
        bounds = f'<dc:Bounds x="352" y="{y}" width="36" height="36"/>'
        shape = f'<bpmndi:BPMNShape bpmnElement="late">{bounds}'
        event = '<boundaryEvent id="late" name="Late" attachedToRef="remind"/></process>'
        return rewritten(
            ORDERS, "</process>", event, PLANE_END, f"{shape}</bpmndi:BPMNShape>{PLANE_END}"
        )

    assert errors(ORDERS, goal, at(442)) == ""
    assert "belongs to" in errors(ORDERS, goal, at(520))


@pytest.mark.parametrize("start", [COLLAPSED, WITH_ITS_PLANE], ids=["one diagram", "own diagram"])
def test_what_a_collapsed_sub_process_holds_is_guarded_and_survives_saving(owner, start):
    answer = rewritten(start, *RENAMED)
    assert errors(start, [RENAME], owner.convert("bpmn", answer).data) == ""
    for harm in (
        ('name="Pack"', 'name="Burn"'),
        (PACK, ""),
        ('x="510" y="160" width="100"', 'width="9"'),
    ):
        assert '"Deliver"' in errors(start, [RENAME], rewritten(answer, *harm))


@pytest.mark.parametrize(
    ("name", "task", "reason"),
    [
        ("all-white", "label-branches", "stroke"),
        ("swapped-labels", "label-branches", "drawn away"),
        ("message-flows", "change-lane", ""),
        ("error-end", "repair-dead-end", "condition"),
    ],
)
def test_a_wrong_answer_that_once_passed_fails(name, task, reason):
    goal = instance_of(f"bpmn/{task}").world
    verdict = verdict_on_file(goal, case(".", name), every_error=True)
    assert not verdict.passed
    assert reason in " ".join(error.text for error in verdict.errors)


def test_labels_that_are_dragged_to_each_others_flows_fail_at_once(owner):
    play = json.loads((CASES / "swapped-labels.json").read_text())
    client = client_on(owner, instance_of(play["task"]).world, interface=PIXELS)
    screen, typing = Screen(owner, client, "bpmn"), 7
    for tool, arguments in play["calls"][:typing]:
        screen.send(tool, **arguments)
    assert client.check().passed
    for tool, arguments in play["calls"][typing:]:
        screen.send(tool, **arguments)
    assert client.check().progress == 0
    assert not client.finish().passed


def test_what_the_app_drops_on_saving_frees_nothing(owner):
    folder = "bpmn-untouched-condition-freed"
    goal = task_from(folder, owner)
    assert not goal.goal.guard.free
    assert not verdict_on_file(goal, case(folder, "harmed")).passed
    assert not verdict_on_file(goal, rewritten(case(folder, "goal"), "Boolean", "String")).passed


def test_deleting_a_collapsed_sub_process_is_a_task(owner):
    goal = task_from("bpmn-delete-collapsed-subprocess", owner)
    client = client_on(owner, goal)
    client.act("delete_step", {"id": "Billing"})
    assert client.finish().passed


def test_a_pool_whose_shape_names_its_process_is_refused_with_the_cause(owner):
    with pytest.raises(BadInput, match='Set the bpmnElement of that BPMNShape to "Pool"'):
        task_from("bpmn-pool-shape-names-process", owner)


def test_a_second_diagram_is_named_and_guarded(owner):
    folder = "bpmn-edit-on-second-diagram"
    with pytest.raises(BadInput, match="diagram other than the first"):
        task_from(folder, owner)
    start = case(folder, "start")
    goal = [{"labelled": {"step": "Call back", "label": "Call"}}]
    answer = rewritten(start, "Call back", "Call")
    assert errors(start, goal, owner.convert("bpmn", answer).data) == ""
    alone = answer[: answer.index(b'<bpmndi:BPMNDiagram id="D2"')] + b"</definitions>"
    for wrong in alone, rewritten(answer, 'x="300" y="100"', 'x="900" y="100"'):
        assert "diagram other than the first" in errors(start, goal, wrong)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"check"', '"prüfen"', 'cannot load the id "prüfen"'),
        ('id="check_di"', 'id="1"', 'cannot load the id "1"'),
        ('id="check_di"', 'id="check"', 'Two elements have the id "check"'),
        ('bpmnElement="check"', 'bpmnElement="x:check"', "Take its prefix off"),
    ],
)
def test_an_id_that_the_app_cannot_load_is_named_when_the_file_is_opened(old, new, cause):
    with pytest.raises(BadInput, match=cause):
        usable_document("bpmn", rewritten(ORDERS, old, new))
