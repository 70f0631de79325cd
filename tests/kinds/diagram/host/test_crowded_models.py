"""Default places give a drawing that passes, even where a model leaves little room."""

from practonaut.kinds.diagram.board.rects import Rect
from practonaut.kinds.diagram.traits import traits_of
from practonaut.services.host.kinds.diagram.layout.obstacles import Obstacles
from practonaut.services.host.kinds.diagram.layout.routes import best_line, unblocked
from practonaut.v1.board_pb2 import Arrow
from tests.boards import client_on, world
from tests.kinds.diagram.apps.bpmn_models import rewritten
from tests.kinds.diagram.host.placing import add, connect, flaws

MODEL = """<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" id="model"
    xmlns:bpmndi="http://www.omg.org/spec/BPMN/20100524/DI" targetNamespace="urn:test"
    xmlns:dc="http://www.omg.org/spec/DD/20100524/DC">
  <process id="process">{nodes}</process>
  <bpmndi:BPMNDiagram id="diagram">
    <bpmndi:BPMNPlane id="plane" bpmnElement="process">{shapes}</bpmndi:BPMNPlane>
  </bpmndi:BPMNDiagram>
</definitions>"""


def bounds(x, y, width, height):
    return f'<dc:Bounds x="{x}" y="{y}" width="{width}" height="{height}"/>'


def task(name, x, y, width=100, height=80):
    return "task", name, bounds(x, y, width, height)


def event(name, x, y, label_at):
    label = f"<bpmndi:BPMNLabel>{bounds(*label_at, 60, 14)}</bpmndi:BPMNLabel>"
    return "intermediateThrowEvent", name, bounds(x, y, 36, 36) + label


def model(*steps):
    nodes = (f'<{kind} id="{name}" name="{name}"/>' for kind, name, _ in steps)
    shapes = (
        f'<bpmndi:BPMNShape id="{name}_di" bpmnElement="{name}">{drawn}</bpmndi:BPMNShape>'
        for _, name, drawn in steps
    )
    return MODEL.format(nodes="".join(nodes), shapes="".join(shapes)).encode()


def joining(source, target):
    return {"connected": {"from": source, "to": target}}


def test_a_step_with_a_default_place_leaves_a_label_that_lay_there_readable(owner):
    start = model(event("Dispatched", 0, 0, label_at=(80, 11)))
    client = client_on(owner, world(start, {"exists": {"label": "New"}}, app="bpmn"))
    client.act(*add("New"))
    assert not client.finish().errors


def test_a_label_that_makes_way_for_a_flow_does_not_land_on_a_step(owner):
    start = model(
        task("Above", 168, 100), event("Dispatched", 200, 190, (188, 232)), task("Below", 168, 400)
    )
    client = client_on(owner, world(start, joining("Dispatched", "Below"), app="bpmn"))
    client.act(*connect("Dispatched", "Below"))
    assert not client.finish().errors


def test_a_flow_takes_more_bends_where_every_simple_way_is_blocked(owner):
    row = task("From", 0, 200), task("Between", 160, 200), task("To", 320, 200)
    start = model(*row, task("Above", 0, 105), task("Below", 320, 295))
    client = client_on(owner, world(start, joining("From", "To"), app="bpmn"))
    client.act(*connect("From", "To"))
    assert flaws(client) == []
    assert not client.finish().errors


def test_a_flow_goes_straight_to_an_event_that_is_hemmed_in_on_its_other_sides():
    steps = {
        "from": Rect.at(150, 125, 100, 80),
        "to": Rect.at(175, 222, 36, 36),
        "left": Rect.at(60, 215, 100, 80),
        "right": Rect.at(226, 215, 100, 80),
        "below": Rect.at(165, 270, 56, 80),
    }
    obstacles = Obstacles(traits_of("bpmn"), steps)
    flow = Arrow(source="from", target="to")
    _, usual = best_line(flow, obstacles)
    assert unblocked(usual, flow, obstacles).points == [(193, 205), (193, 222)]


def test_what_the_app_notes_of_a_group_around_a_new_step_is_no_harm(owner):
    group = '<group id="group" categoryValueRef="value"/></process>'
    category = '<category id="category"><categoryValue id="value" value="Sales"/></category>'
    drawn = f'<bpmndi:BPMNShape id="group_di" bpmnElement="group">{bounds(-50, -50, 600, 200)}'
    start = rewritten(
        model(task("From", 0, 0)),
        *("</process>", group + category),
        *("</bpmndi:BPMNPlane>", f"{drawn}</bpmndi:BPMNShape></bpmndi:BPMNPlane>"),
    )
    goal = world(start, {"exists": {"label": "New"}}, joining("From", "New"), app="bpmn")
    client = client_on(owner, goal)
    client.act_batch([("add_step", {"label": "New", "x": 200, "y": 0}), connect("From", "New")])
    assert b"<categoryValueRef>" in owner.export(client.id).data
    assert not client.finish().errors
