"""Regenerates what the docs derive from the code: `python -m scripts.docs [--pictures]`."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from playwright.sync_api import Page, sync_playwright
from pydantic import TypeAdapter

from practonaut import open_session
from practonaut.base.messages import schema_of
from practonaut.client.links import player_link
from practonaut.client.owner import Owner
from practonaut.kinds import APPS
from practonaut.kinds.diagram.actions import doc_of, signature
from practonaut.kinds.diagram.tasks.schema import DiagramWorldFile
from practonaut.kinds.diagram.traits import traits_of
from practonaut.kinds.web.tasks.schema import WebWorldFile
from practonaut.report.format import FormatVersion, Report
from practonaut.report.transcript import Transcript
from practonaut.runtime.browser import find_browser
from practonaut.v1.host_pb2 import Record
from practonaut.worlds.formats import Oracle
from practonaut.worlds.instances import instance_of

DOCS = Path(__file__).parents[1] / "docs"
COMMAND = (sys.executable, "-m", "practonaut")
EXAMPLE_TASKS = (
    "excalidraw/connect,excalidraw/decision,excalidraw/insert-between,excalidraw/two-frames,"
    "bpmn/insert-approval,bpmn/change-lane"
)
ACTIONS_INTRODUCTION = """\
# Actions

This page lists the actions with which an [agent](agents.md) changes a drawing. It is generated
from the code. For example, these arguments of the tool `act` add a blue ellipse:

```json
{"name": "add_step", "params": {"label": "Cache", "shape": "ellipse", "fill": "blue"}}
```

A *step* is anything that an arrow can attach to, and a *frame* is an area that holds steps. Name
an item by its id or its label. `?` marks an optional parameter. A locked item cannot be changed.

## If you give no position

The step in the example has no `x` and `y`, so it is put in a free place for now. When `connect` or
`reconnect_end` draws an arrow to it, it moves to where it and its arrows are clearest, within its
frame. It does so again if `label_arrow` needs more room. The reply shows that move.
Once you move or group the step yourself, it stays. Other steps
never move to make room. So in a full frame, a step that finds no place is refused, and one that
finds a place only on an arrow is put there, since you may be about to remove that arrow.

A new or reconnected arrow is routed round the steps in its way, and clear of other arrows.
In a task that judges the arrows' routes, steps do not move by themselves, and arrows are not
routed."""
JSON_BLOCK = re.compile(r"(?<=^```json\n).*?(?=\n```$)", re.MULTILINE | re.DOTALL)
JSON_COLUMNS = 110


def derived() -> dict[str, str]:
    """The text of each generated file, by its path in `docs`."""
    history = schema_of(Record.DESCRIPTOR, own_names=True)
    kept = {name: history["properties"][name] for name in ("info", "history")}
    history["properties"] = {"format": {"enum": get_args(FormatVersion)}} | kept
    schemas = {
        "world": TypeAdapter(DiagramWorldFile | WebWorldFile).json_schema(),
        "transcript": Transcript.model_json_schema(),
        "oracle": Oracle.model_json_schema(),
        "report": Report.model_json_schema(),
        "history": history,
    }
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    files = {
        f"schemas/{name}.json": json.dumps(dialect | schema, indent=1) + "\n"
        for name, schema in schemas.items()
    }
    return files | {"actions.md": _actions(), "worked-session.md": _worked_session()}


def _actions() -> str:
    lines = [ACTIONS_INTRODUCTION]
    for traits in map(traits_of, APPS):
        lines += ["", f"## {traits.name} {traits.version}", "", "| Action | Note |", "|---|---|"]
        lines += [
            f"| `{signature(name, traits).replace('|', ' or ')}` | {doc_of(name, traits)} |"
            for name in traits.actions
        ]
        lines += ["", f"Shapes: {', '.join(f'`{shape.name}`' for shape in traits.shapes)}."]
        if events := [shape for shape in traits.shapes if shape.events]:
            lines += ["", "| Shape | Its kinds of `event` |", "|---|---|"]
            lines += [
                f"| `{shape.name}` | {', '.join(f'`{kind}`' for kind in shape.events)} |"
                for shape in events
            ]
        if traits.palette:
            lines += [
                "",
                f"Colours: {', '.join(f'`{one.name}`' for one in traits.palette)}, or hex.",
            ]
    return "\n".join(lines) + "\n"


def _worked_session() -> str:
    """The page, with the real reply to each call. Its JSON blocks are calls and replies in turn."""
    page = (DOCS / "worked-session.md").read_text()
    blocks = []
    with open_session("excalidraw/connect") as session:
        for text in JSON_BLOCK.findall(page)[::2]:
            call = json.loads(text)
            reply = session.call(call["name"], call["arguments"])
            blocks += [text, _readable_json(reply.data)]
    return JSON_BLOCK.sub(lambda _: blocks.pop(0), page)


def _readable_json(value: object, indent: str = "") -> str:
    """JSON in which whatever fits stays on one line, and so does each item of a list."""
    line = json.dumps(value)
    if len(indent + line) <= JSON_COLUMNS or not isinstance(value, dict | list):
        return line
    inner = indent + "  "
    if isinstance(value, list):
        items = [inner + json.dumps(item) for item in value]
        return "[\n" + ",\n".join(items) + f"\n{indent}]"
    fields = [f'{inner}"{name}": {_readable_json(one, inner)}' for name, one in value.items()]
    return "{\n" + ",\n".join(fields) + f"\n{indent}}}"


def pictures() -> None:
    """The screenshots of the Player and the example report, all of scripted agents."""
    with Owner() as owner, sync_playwright() as playwright:
        owner.group.ensure("player")
        browser = playwright.chromium.launch(executable_path=find_browser())
        page = browser.new_page(viewport={"width": 1480, "height": 900})
        picture_trac(page, owner)
        picture_excalidraw(page, owner)
        bench = owner.home.root / "example"
        subprocess.run(
            [*COMMAND, "bench", "--agent", "random", "--tasks", EXAMPLE_TASKS, "--out", bench],
            check=True,
        )
        subprocess.run(
            [*COMMAND, "report", bench, "--verify", "--html", DOCS / "example-report.html"],
            check=True,
        )


def picture_trac(page: Page, owner: Owner) -> None:
    session = _played(owner, "trac/file-ticket", slice(None))
    _show_verdict(page, owner, session)
    page.locator(".viewport img").wait_for()
    page.screenshot(path=DOCS / "images/trac.png")


def picture_excalidraw(page: Page, owner: Owner) -> None:
    session = _played(owner, "excalidraw/decision", slice(-1))
    owner.as_person(session).act("connect", {"from": "Return", "to": "Intact?", "label": "no"})
    _show_verdict(page, owner, session)
    page.screenshot(path=DOCS / "images/player.png")


def _played(owner: Owner, task: str, moves: slice) -> str:
    """A session in which a script has made these moves of the task's reference."""
    instance = instance_of(task)
    client = owner.as_agent(owner.open(instance.world))
    client.greet("script")
    for move in instance.required_oracle().reference[moves]:
        client.act(move.name, move.params)
    return client.id


def _show_verdict(page: Page, owner: Owner, session: str) -> None:
    page.goto("about:blank")
    page.goto(player_link(owner.home, session=session))
    page.get_by_role("button", name="Check", exact=True).click()
    page.locator(".verdict").wait_for()


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        os.environ["PRACTONAUT_HOME"] = home
        try:
            for name, text in derived().items():
                (DOCS / name).write_text(text)
            if "--pictures" in sys.argv:
                pictures()
        finally:
            subprocess.run([*COMMAND, "down"], check=True)
