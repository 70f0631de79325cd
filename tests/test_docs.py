"""The docs are current, their links lead somewhere, and their examples run."""

import json
import re
import shutil
import subprocess
import sys

import jsonschema
import pytest

from practonaut.worlds.library import LIBRARY
from scripts.docs import DOCS, derived
from tests.commands import ROOT, run

PAGES = sorted([*ROOT.glob("*.md"), *DOCS.glob("*.md")])


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def test_generated_files_are_current():
    assert {name: (DOCS / name).read_text() for name in derived()} == derived()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_python_examples_run(page):
    for target in re.findall(r"\]\(([^)#]+)", page.read_text()):
        assert (page.parent / target).exists()
    for example in blocks(page, "python"):
        subprocess.run([sys.executable, "-c", example], check=True)


def test_the_example_task_is_valid_and_files_fit_their_schemas(tmp_path):
    task = shutil.copytree(LIBRARY / "excalidraw/connect", tmp_path / "task")
    world, oracle = blocks(DOCS / "world-format.md", "json")
    (task / "world/world.json").write_text(world)
    (task / "oracle.json").write_text(oracle)
    run("tasks", "validate", task)
    run(
        "bench",
        "--agent",
        "random",
        "--tasks",
        "excalidraw/decision,challenge/repair-1",
        "--out",
        tmp_path / "bench",
    )
    for name in "world", "oracle", "report", "history":
        schema = jsonschema.Draft202012Validator(
            json.loads((DOCS / f"schemas/{name}.json").read_text())
        )
        files = [*tmp_path.rglob(f"{name}.json"), *LIBRARY.rglob(f"{name}.json")]
        assert files
        for file in files:
            schema.validate(json.loads(file.read_text()))
