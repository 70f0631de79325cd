"""The files that people bring: what is read from them, and what is refused with its cause."""

import json
import os
from pathlib import Path

import pytest

from practonaut.base.errors import BadInput
from practonaut.kinds import DIAGRAM
from practonaut.kinds.diagram.apps import app_named, items_of, usable_document
from practonaut.worlds.instances import instance_of
from tests.boards import arrow, client_on, drawing, edited, step, world
from tests.commands import run, run_json

START = drawing(step("Intake"), step("Check", 300))
STICKY_NOTE = {"id": "s", "type": "stickynote", "x": 0, "y": 200, "width": 200, "height": 200}
WITH_NOTE = edited(START, lambda elements: elements.update(s=STICKY_NOTE))


def from_scenes(folder, start, goal, extension=".excalidraw", **options):
    files = [folder / f"{name}{extension}" for name in ("start", "goal")]
    for file, data in zip(files, (start, goal), strict=True):
        file.write_bytes(data)
    return run("tasks", "from-scenes", *files, "--out", folder / "task", **options)


@pytest.mark.parametrize(("start", "goal"), [(START, WITH_NOTE), (WITH_NOTE, START)])
def test_an_element_that_the_app_would_drop_is_refused_by_its_type(tmp_path, start, goal):
    error = " ".join(from_scenes(tmp_path, start, goal, code=2).stderr.split())
    assert '1 element(s) of the type "stickynote"' in error
    assert ("start" if start is WITH_NOTE else "goal") + ".excalidraw" in error


def test_a_deleted_element_of_an_unknown_type_is_no_loss():
    deleted = edited(START, lambda elements: elements.update(s=STICKY_NOTE | {"isDeleted": True}))
    assert len(items_of("excalidraw", usable_document("excalidraw", deleted))) == 2


def test_a_task_that_was_saved_with_such_an_element_opens_and_is_not_valid(tmp_path):
    run("tasks", "export", "excalidraw/connect", "--out", tmp_path / "task")
    start = tmp_path / "task/world/start.excalidraw"
    start.write_bytes(edited(start.read_bytes(), lambda elements: elements.update(s=STICKY_NOTE)))
    assert b"stickynote" in instance_of(str(tmp_path / "task")).world.document
    answer = tmp_path / "answer.excalidraw"
    answer.write_bytes(start.read_bytes())
    assert not run_json("check", tmp_path / "task", answer, code=1)["passed"]
    assert "stickynote" in run("check", "excalidraw/connect", answer, code=2).stderr
    [result] = run_json("tasks", "validate", tmp_path / "task", code=1)
    assert "stickynote" in result["problems"][0]


@pytest.mark.parametrize(
    ("field", "written"), [("label", lambda text: {"text": text}), ("text", str)]
)
def test_the_author_is_told_that_the_app_ignores_a_label_on_a_shape(tmp_path, field, written):
    box = {"id": "a", "type": "rectangle", "x": 0, "y": 0, "width": 160, "height": 70}
    files = [json.dumps({"elements": [box | {field: written(t)}]}).encode() for t in ("A", "B")]
    error = " ".join(from_scenes(tmp_path, *files, code=2).stderr.split())
    assert f'Excalidraw ignores a "{field}" on a shape' in error
    assert "never judged" not in error


def obsidian_note(listed, heading="## Text Elements"):
    text = {"type": "text", "x": 0, "y": 0, "width": 60, "height": 25}
    elements = [
        text | {"id": "aaaaaaaa", "text": "Old", "rawText": "Old"},
        text | {"id": "bbbbbbbb", "text": "alias", "rawText": "[[Page|alias]]"},
    ]
    fence = f"```json\n{json.dumps({'elements': elements})}\n```"
    return f"---\nexcalidraw-plugin: parsed\n---\n{heading}\n{listed}%%\n## Drawing\n{fence}\n%%"


@pytest.mark.parametrize(
    ("note", "labels"),
    [
        (obsidian_note("New ^aaaaaaaa\n\n[[Renamed|alias]] ^bbbbbbbb\n\n"), ["New", "alias"]),
        (obsidian_note("A\n\nB ^aaaaaaaa\n\n", "# Text Elements"), ["A\n\nB", "alias"]),
        (obsidian_note("New ^aaaaaaaa\n\n").replace("\n", "\r\n"), ["New", "alias"]),
        (obsidian_note("^_dummy!_\n\nGone ^cccccccc\n\nB ^bbbbbbbb\n\n"), ["Old", "B"]),
        (obsidian_note("New ^aaaaaaaa\n\n").replace("\n", "  \r"), ["New", "alias"]),
        (obsidian_note(""), ["Old", "alias"]),
    ],
    ids=range(6),
)
def test_the_texts_that_an_obsidian_note_lists_override_its_drawing(note, labels):
    items = items_of("excalidraw", usable_document("excalidraw", note.encode()))
    assert [item.label for item in items.values()] == labels


def test_a_bpmn_model_may_be_called_xml(tmp_path):
    start = instance_of("bpmn/rename-task").world.document
    goal = start.replace(b"Invoice check", b"Check invoice")
    assert "is relabelled" in from_scenes(tmp_path, start, goal, ".xml").stdout
    assert run_json("check", tmp_path / "task", tmp_path / "goal.xml")["passed"]
    mixed_up = run("check", "excalidraw/connect", tmp_path / "goal.xml", code=2)
    assert "It is a file for bpmn" in " ".join(mixed_up.stderr.split())


def test_a_damaged_model_called_xml_is_called_a_damaged_model(tmp_path):
    start = instance_of("bpmn/rename-task").world.document
    error = from_scenes(tmp_path, start[:-200], start, ".xml", code=2).stderr
    assert "not a BPMN model, or is damaged" in " ".join(error.split())


def test_an_arrow_drawn_in_a_file_of_2021_is_still_bound_in_its_export(owner):
    old = edited(START, lambda elements: elements["Intake"].update(boundElementIds=[]))
    client = client_on(owner, task := world(old, {"connected": {"from": "Intake", "to": "Check"}}))
    client.act("connect", {"from": "Intake", "to": "Check"})
    assert client.finish().passed
    assert owner.check_file(task, owner.export(client.id).data).passed


def test_a_drawing_may_come_through_a_pipe():
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb"):
        with os.fdopen(writing, "wb") as pipe:
            pipe.write(START)
        assert DIAGRAM.tasks.open_file(Path(f"/dev/fd/{reading}")) == ("excalidraw", START)


def test_what_the_app_does_not_load_may_hold_anything():
    def add_oddities(elements):
        elements["old"] = {"type": "selection", "id": [], "name": {}, "version": 1}
        elements["twin"] = elements["Intake-Check"] | {"id": "Intake"}
        elements["Check"]["text"] = ["ignored"]

    ends = step("Intake"), step("Check", 300)
    start = drawing(*ends, arrow(*ends))
    odd = usable_document("excalidraw", edited(start, add_oddities))
    app = app_named("excalidraw")
    assert (app.remarks(odd), app.predates(odd, start)) == ([], False)
    assert items_of("excalidraw", app.relabel(odd, {"Check": "Test"}))["Check"].label == "Test"
    turned = app.attach(odd, {"Intake-Check": ("Check", "Intake")})
    assert items_of("excalidraw", turned)["Intake-Check"].source == "Check"


def test_a_boundary_event_that_is_attached_to_itself_is_refused():
    model = (Path(__file__).parents[1] / "apps/model.bpmn").read_bytes()
    with pytest.raises(BadInput, match='"late" is attached to itself'):
        usable_document("bpmn", model.replace(b'attachedToRef="task"', b'attachedToRef="late"'))
