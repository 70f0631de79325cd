"""The values that a goal demands, though neither its prompt nor its start gives them."""

import pytest

from practonaut.kinds import DIAGRAM
from practonaut.worlds.instances import variants_of
from practonaut.worlds.library import select
from tests.boards import drawing, step, world
from tests.commands import run

START = step("Load"), step("Save", 500)
DIAMOND = {"exists": {"label": "Export", "shape": "diamond"}}


@pytest.mark.parametrize(
    ("prompt", "condition", "ungiven"),
    [
        ("Add an Export step.", DIAMOND, [("shape", "diamond", 'remove "shape"')]),
        ("Füge die Raute Export hinzu.", DIAMOND, []),
        ("Add an Export step.", {"exists": {"label": "Export", "shape": "rectangle"}}, []),
        (
            "Add a Redis cache.",
            {"exists": {"label": "Redis Cache"}},
            [("label", "Redis Cache", "case")],
        ),
        (
            "Add a Redis cache.",
            {"exists": {"label": "Redis Cache", "accept": {"ignore_case": True}}},
            [],
        ),
        ("Add an Export step.", {"exists": {"label": "port"}}, [("label", "port", "accept")]),
        ("Mark Save.", {"styled": {"step": "Save", "fill": "red"}}, [("fill", "red", '"other"')]),
        ("Make Save red.", {"styled": {"step": "Save", "fill": "red"}}, []),
        (
            "Widen Save.",
            {"sized": {"step": "Save", "min_width": 300}},
            [("min_width", "300", "remove")],
        ),
    ],
)
def test_a_value_that_the_prompt_does_not_give_is_named_with_a_way_to_free_it(
    prompt, condition, ungiven
):
    task = world(drawing(*START), condition)
    task.prompt = prompt
    found = DIAGRAM.tasks.ungiven_values(task)
    assert [(one.field, one.value) for one in found] == [one[:2] for one in ungiven]
    assert all(advice in one.advice for one, (*_, advice) in zip(found, ungiven, strict=True))
    assert len(DIAGRAM.tasks.ungiven_values(task, "de")) == len(found)


@pytest.mark.parametrize(
    ("prompt", "style", "is_given"),
    [
        ("Mark Save as the Redis step.", {"fill": "red"}, False),
        ("Rotate Save.", {"fill": "red"}, False),
        ("Mark Save as the Bluetooth step.", {"fill": "blue"}, False),
        ("Mark Save as a roundtrip.", {"shape": "ellipse"}, False),
        ("Mark Save, which Red Hat runs.", {"fill": "red"}, False),
        ('Mark Save, which comes before "Green".', {"fill": "green"}, False),
        ("Make Save red, since Red Hat runs it.", {"fill": "red"}, True),
        ('Make Save green, as "Green" says.', {"fill": "green"}, True),
        ("Make Save greenish.", {"fill": "green"}, True),
        ("Gib Save eine rote Füllung.", {"fill": "red"}, True),
        ("Use diamonds for Save.", {"shape": "diamond"}, True),
        ("Make Save diamond-shaped.", {"shape": "diamond"}, True),
        ("Make Save a rhombus.", {"shape": "diamond"}, True),
    ],
)
def test_a_style_is_given_by_its_word_but_not_by_a_longer_one_or_a_label(prompt, style, is_given):
    start = drawing(*START, step("Red Hat", 0, 300), step("Green", 500, 300))
    task = world(start, {"styled": {"step": "Save", **style}})
    task.prompt = prompt
    assert (DIAGRAM.tasks.ungiven_values(task) == []) == is_given


@pytest.mark.parametrize(
    ("label", "is_given"), [("Save (v2)", True), ("(v2) Save", True), ("Save (v3)", False)]
)
def test_a_label_is_given_by_what_the_prompt_adds_to_the_old_one(label, is_given):
    task = world(drawing(*START), {"labelled": {"step": "Save", "label": label}})
    task.prompt = 'Add "(v2)" to the label of the step on the right.'
    assert (DIAGRAM.tasks.ungiven_values(task) == []) == is_given


def test_the_library_is_fair_from_its_prompts():
    worlds = [instance.world for task in select("all") for instance in variants_of(task)]
    assert [one for task in worlds for one in DIAGRAM.tasks.ungiven_values(task)] == []


def test_authoring_and_validating_warn_and_still_succeed(tmp_path):
    start, goal = tmp_path / "start.excalidraw", tmp_path / "goal.excalidraw"
    start.write_bytes(drawing(*START))
    goal.write_bytes(
        drawing(*START, step("Export", 0, 700, shape="diamond", width=200, height=120))
    )
    task = tmp_path / "task"
    made = run(
        "tasks", "from-scenes", start, goal, "--out", task, "--prompt", "Add an Export step."
    )
    for result in made, run("tasks", "validate", task):
        assert "needs the shape diamond" in result.stderr
    assert '"shape": "diamond"' in (task / "world/world.json").read_text()
