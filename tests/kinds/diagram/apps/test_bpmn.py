"""BPMN models: the app's rules, and all that a model holds besides its drawing."""

from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image, ImageOps

from practonaut.base.errors import BadInput, Refusal
from practonaut.kinds.diagram.actions import signature
from practonaut.kinds.diagram.apps import blank_document, items_of, usable_document
from practonaut.kinds.diagram.traits import traits_of
from practonaut.worlds.instances import instance_of
from tests.boards import classes, client_on, seen, world
from tests.commands import run
from tests.kinds.diagram.apps.conformance import Conformance

MODEL = Path(__file__).with_name("model.bpmn").read_text("latin-1")
START = usable_document("bpmn", MODEL.encode("latin-1"))
RENAMING = world(START, {"labelled": {"step": "Other", "label": "New"}}, app="bpmn")


class TestBpmn(Conformance):
    app = "bpmn"
    task = "bpmn/change-lane"
    # Only an expanded sub-process can be resized, and this model has none.
    impossible_actions = frozenset({"resize_step"})


def test_what_bpmn_forbids_is_refused_with_the_reason(owner):
    with pytest.raises(Refusal, match="No flow leaves an end event") as refusal:
        client_on(owner, RENAMING).act("connect", {"from": "End", "to": "Other"})
    assert refusal.value.code == "app_refused"


def test_a_picture_has_the_font_that_its_labels_were_measured_in(owner):
    client = client_on(owner, world(blank_document("bpmn"), app="bpmn"))
    client.act("add_step", {"label": "Check request", "shape": "task"})
    picture = Image.open(BytesIO(owner.export(client.id, "png").data))
    ink = ImageOps.invert(picture.convert("L"))
    inside = ImageOps.crop(ink.crop(ink.getbbox()), 6)
    left, _, right, _ = inside.getbbox()
    assert left == pytest.approx(inside.width - right, abs=2)


def test_what_the_app_lacks_is_not_offered(owner):
    assert (
        signature("add_step", traits_of("bpmn"))
        == "add_step(label, x?, y?, shape?, frame?, event?, attached_to?)"
    )
    client = client_on(owner, RENAMING)
    with pytest.raises(Refusal, match="no action group_steps"):
        client.act("group_steps", {"ids": ["End", "Other"]})
    with pytest.raises(Refusal, match="no fill"):
        client.act("set_style", {"id": "Other", "fill": "red"})


def test_an_edit_keeps_extensions_and_documentation(owner):
    client = client_on(owner, RENAMING)
    client.act("rename_step", {"id": "Other", "label": "New"})
    assert client.finish().passed
    saved = owner.record(client.id).export.decode()
    assert all(
        kept in saved for kept in ("Prüfen", 'x:assignee="clerk"', 'key="f1"', "About the process")
    )


@pytest.mark.parametrize(
    "harm", [('"clerk"', '"boss"'), ('"f1"', '"f2"'), ("About", "On"), ("timerEvent", "errorEvent")]
)
def test_what_is_not_drawn_is_guarded(owner, harm):
    solved = START.decode().replace('"Other"', '"New"')
    assert owner.check_file(RENAMING, solved.encode()).passed
    assert classes(owner.check_file(RENAMING, solved.replace(*harm).encode())) == [
        "bystander_changed"
    ]


def test_a_boundary_event_moves_and_goes_with_its_step(owner):
    client = client_on(owner, RENAMING)
    client.act("move_step", {"id": "Prüfen", "x": 0, "y": 0})
    assert [(s["x"], s["y"]) for s in seen(client, label="Late")["steps"]] == [(60, 62)]
    assert len(client.act("delete_step", {"id": "Prüfen"}).changed.removed) == 3
    assert not client.finish().passed


def test_new_ids_change_no_verdict(owner):
    solved = START.decode().replace('"Other"', '"New"')
    for id in "task", "late", "end", "other", "flow":
        solved = solved.replace(f'"{id}"', f'"{id[::-1]}_2"')
    assert items_of("bpmn", solved.encode()).keys().isdisjoint(items_of("bpmn", START))
    assert owner.check_file(RENAMING, solved.encode()).passed


def test_a_message_is_known_by_its_name_and_not_its_id(owner):
    def model(label, ids, heard):
        messages = "".join(f'<m:message id="{id}" name="M{n}"/>' for n, id in enumerate(ids))
        text = START.decode().replace("<m:process ", f"{messages}<m:process ")
        text = text.replace("timerEventDefinition", f'messageEventDefinition messageRef="{heard}"')
        return text.replace('"Other"', f'"{label}"').encode()

    goal = world(
        model("Other", "ab", "a"), {"labelled": {"step": "Other", "label": "N"}}, app="bpmn"
    )
    assert owner.check_file(goal, model("N", "xy", "x")).passed
    assert not owner.check_file(goal, model("N", "ba", "a")).passed


def test_a_label_that_is_drawn_away_from_its_event_fails(owner):
    def labelled_at(y):
        bounds = '<dc:Bounds x="160" y="300" width="36" height="36"/>'
        label = f'<v:BPMNLabel><dc:Bounds x="160" y="{y}" width="36" height="14"/></v:BPMNLabel>'
        return START.decode().replace('"Other"', '"New"').replace(bounds, bounds + label).encode()

    assert owner.check_file(RENAMING, labelled_at(343)).passed
    assert classes(owner.check_file(RENAMING, labelled_at(460))) == ["illegible"]


def test_entities_are_never_expanded(owner, tmp_path):
    (tmp_path / "secret").write_text("SECRET")
    doctype = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]><m:definitions'
    hostile = MODEL.replace("<m:definitions", doctype).replace("About", "&e;").encode("latin-1")
    with pytest.raises(BadInput, match="DOCTYPE"):
        usable_document("bpmn", hostile)
    with pytest.raises(BadInput, match="DTDForbidden"):
        owner.check_file(RENAMING, hostile)


def test_it_says_that_it_needs_a_browser(monkeypatch):
    monkeypatch.setenv("PRACTONAUT_BROWSER", "none")
    assert (
        "practonaut setup"
        in run("mcp", "--task", instance_of("bpmn/rename-task").world.task, code=3).stderr
    )
