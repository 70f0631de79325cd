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
from tests.doc_pages import blocks

PAGES = sorted([*ROOT.glob("*.md"), *DOCS.glob("*.md")])


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_generated_files_and_the_worked_session_are_current():
    current = derived()
    assert {name: (DOCS / name).read_text() for name in current} == current


def test_the_worked_session_has_a_refusal_and_a_failed_check_and_then_passes():
    replies = [json.loads(text) for text in blocks(DOCS / "worked-session.md", "json")[1::2]]
    assert replies[1]["error"]["code"] == "precondition_failed"
    assert [reply["passed"] for reply in replies if "conditions" in reply] == [False, True]


@pytest.mark.parametrize("index", [ROOT / "README.md", DOCS / "README.md"], ids=["top", "docs"])
def test_both_readmes_list_every_page(index):
    pages = [page.name for page in DOCS.glob("*.md") if page.name != "README.md"]
    assert [name for name in pages if f"{name})" not in index.read_text()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_python_examples_run(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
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
