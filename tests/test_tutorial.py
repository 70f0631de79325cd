"""Follows the tutorial as a reader does: saves its files, and runs its commands."""

import json
import re
import shlex

from tests.commands import ROOT, run

# A code block, with the line before it.
BLOCK = re.compile(r"^([^\n]*)\n\n```(\w+)\n(.*?)^(?=```\n)", re.MULTILINE | re.DOTALL)
FILE_STEP = re.compile(r"(Save this as|Add this to) `(.+)`:")


def test_the_tutorial_leads_from_nothing_to_a_passed_and_a_failed_run(tmp_path, own_home):
    page = (ROOT / "docs/tutorial.md").read_text()
    blocks = BLOCK.findall(page)
    assert len(blocks) == page.count("```") // 2
    printed = ""
    for lead, language, text in blocks:
        if language == "sh":
            commands = [shlex.split(line) for line in text.splitlines()]
            assert {command[0] for command in commands} == {"practonaut"}
            printed = "".join(run(*command[1:], cwd=tmp_path).stdout for command in commands)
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
