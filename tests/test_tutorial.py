"""Follows the tutorial as a reader does: saves its files, and runs its commands."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.commands import PRACTONAUT, ROOT

# A code block, with the line before it.
BLOCK = re.compile(r"^([^\n]*)\n\n```(\w+)\n(.*?)^(?=```\n)", re.MULTILINE | re.DOTALL)
FILE_STEP = re.compile(r"(Save this as|Add this to) `(.+)`:")


# It runs many commands, most of which start a browser.
@pytest.mark.timeout(600)
def test_the_tutorial_leads_from_nothing_to_a_passed_and_a_failed_run(
    tmp_path, own_home, monkeypatch
):
    monkeypatch.setenv("PATH", str(Path(PRACTONAUT).parent), prepend=os.pathsep)
    page = (ROOT / "docs/tutorial.md").read_text()
    blocks = BLOCK.findall(page)
    assert len(blocks) == page.count("```") // 2
    printed = ""
    for lead, language, text in blocks:
        if language == "sh":
            done = subprocess.run(["sh", "-ec", text], cwd=tmp_path, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout + done.stderr
            printed = done.stdout
        elif language == "text":
            assert set(text.splitlines()) <= set(printed.splitlines())
        else:
            file = tmp_path / FILE_STEP.fullmatch(lead)[2]
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("a") as opened:
                opened.write(text)

    [first], [second] = (
        json.loads((tmp_path / bench / "report.json").read_text())["runs"]
        for bench in ("first", "second")
    )
    assert first["passed"] is True
    assert second["passed"] is False
    assert "Frankenstein" in (tmp_path / "second.html").read_text()
