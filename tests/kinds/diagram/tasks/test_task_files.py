"""A task's files as people write them, and their variants."""

import json

import pytest

from practonaut.base.errors import BadInput
from practonaut.kinds.diagram.apps import app_named, items_of
from practonaut.worlds.instances import instance_of
from tests.boards import drawing, edited, step, world
from tests.commands import run_json
from tests.kinds.diagram.apps.bpmn_models import ORDERS, rewritten

CONNECTED = {"connected": {"from": "#A", "to": "#B"}}


def second_variant(folder, start, label, condition=CONNECTED, **fields):
    """The world in which the label has become "Ship"."""
    task = {
        "format": 1,
        "app": "excalidraw",
        "title": "T",
        "prompt": f"Connect {{{label}}}.",
        "conditions": [condition],
        "labels": {label: {"en": [label, "Ship"]}},
    }
    (folder / "world").mkdir()
    (folder / "world/world.json").write_text(json.dumps(task | fields))
    (folder / "world/start.excalidraw").write_bytes(start)
    return instance_of(str(folder), 1).world


@pytest.mark.parametrize(
    ("fields", "key"),
    [
        ({"text": "Pay\nbill", "originalText": "Pay\nbill"}, "Pay bill"),
        ({"text": "Pay ", "originalText": "Pay "}, "Pay"),
        ({"text": "Pru\u0308fen", "originalText": "Pru\u0308fen"}, "Prüfen"),
        ({"text": "Pay", "originalText": "Stale"}, "Pay"),
    ],
    ids=["line break", "space", "decomposed", "edited by a script"],
)
def test_a_variant_relabels_the_step_that_its_prompt_names(tmp_path, fields, key):
    start = edited(drawing(step("A"), step("B", 400)), lambda e: e["A_label"].update(fields))
    task = second_variant(tmp_path, start, key)
    assert (task.prompt, items_of(task.app, task.document)["A"].label) == ("Connect Ship.", "Ship")


def test_a_variant_reaches_a_field_under_each_of_its_names(tmp_path):
    condition = {"connected": {"source": "A", "target": "B"}}
    start = drawing(step("A"), step("B", 400))
    goal = second_variant(tmp_path, start, "A", condition, guard={"plainTexts": ["A"]}).goal
    assert [goal.conditions[0].connected.source, *goal.guard.plain_texts] == ["Ship", "Ship"]


def test_a_name_in_a_model_loses_its_line_break_only_if_it_is_replaced():
    start = rewritten(ORDERS, 'name="Remind"', 'name="Send&#10;reminder"')

    def labels(new):
        document = app_named("bpmn").relabel(start, {"Send reminder": new})
        return [getattr(one, "label", "") for one in items_of("bpmn", document).values()]

    assert "Call" in labels("Call")
    assert "Send\nreminder" in labels("Send reminder")
    with pytest.raises(BadInput, match="cannot hold"):
        labels("Call\x1b")


def test_a_label_box_that_is_no_number_does_not_stop_a_variant():
    box = '<dc:Bounds x="900" y="182" width="36" height="36"'
    label = '/><bpmndi:BPMNLabel><dc:Bounds x="" y="1" width="9,5" height="9"/></bpmndi:BPMNLabel>'
    start = rewritten(ORDERS, f"{box}/>", box + label)
    assert b'name="Over"' in app_named("bpmn").relabel(start, {"Done": "Over"})


@pytest.mark.parametrize(
    "condition", [{"absent": {"arrow": "@n"}}, {"inside": {"steps": ["A"], "frame": "@n"}}]
)
def test_a_new_step_is_neither_an_arrow_nor_a_frame(owner, condition):
    task = world(drawing(step("A")), {"exists": {"label": "N", "name": "@n"}}, condition)
    with pytest.raises(BadInput, match='names "@n", which is no'):
        owner.check_world(task)


def test_validating_names_a_condition_that_has_no_sentence(tmp_path):
    sideways = {"aligned": {"steps": ["A", "B"], "axis": "horizontal"}}
    second_variant(tmp_path, drawing(step("A"), step("B", 400, 200)), "A", sideways)
    move = {"name": "move_step", "params": {"id": "B", "x": 400, "y": 0}}
    (tmp_path / "oracle.json").write_text(json.dumps({"reference": [move]}))
    [result] = run_json("tasks", "validate", tmp_path, code=1)
    assert 'has the axis "horizontal"' in result["problems"][0]
