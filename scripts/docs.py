"""Regenerates what the docs derive from the code: `python -m scripts.docs [--pictures]`."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from practonaut.base.messages import schema_of
from practonaut.kinds import APPS
from practonaut.kinds.diagram.actions import doc_of, signature
from practonaut.kinds.diagram.tasks.schema import DiagramWorldFile
from practonaut.kinds.diagram.traits import traits_of
from practonaut.report.format import Report
from practonaut.v1.host_pb2 import Record
from practonaut.worlds.formats import Oracle

DOCS = Path(__file__).parents[1] / "docs"
EXAMPLE_TASKS = (
    "excalidraw/connect,excalidraw/decision,excalidraw/insert-between,excalidraw/two-frames,"
    "bpmn/insert-approval,bpmn/change-lane"
)


def derived() -> dict[str, str]:
    """The text of each generated file, by its path in `docs`."""
    history = schema_of(Record.DESCRIPTOR, own_names=True)
    kept = {name: history["properties"][name] for name in ("info", "history")}
    history["properties"] = {"format": {"const": 1}} | kept
    models = {"world": DiagramWorldFile, "oracle": Oracle, "report": Report}
    schemas = {name: model.model_json_schema() for name, model in models.items()} | {
        "history": history
    }
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    files = {
        f"schemas/{name}.json": json.dumps(dialect | schema, indent=1) + "\n"
        for name, schema in schemas.items()
    }
    return files | {"actions.md": _actions()}


def _actions() -> str:
    lines = [
        "# Actions",
        "",
        "`?` marks what is optional. A locked item refuses edits. This page is generated.",
        "",
        "A step that is added with no `x` and `y` gets a free place for the time being. When",
        "`connect` or `reconnect_end` draws an arrow to it, it moves to where it and its arrows",
        "are clearest, within its frame, and the reply shows that. Once you move or group it, it",
        "stays. A new arrow goes round the steps in its way. Neither happens in a task that",
        "judges routes.",
    ]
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


def pictures() -> None:
    """The README's screenshot and the example report, both of scripted agents."""
    from playwright.sync_api import sync_playwright

    from practonaut.client.links import player_link
    from practonaut.client.owner import Owner
    from practonaut.runtime.browser import find_browser
    from practonaut.worlds.instances import instance_of

    instance = instance_of("excalidraw/decision")
    with Owner() as owner, sync_playwright() as playwright:
        owner.group.ensure("player")
        client = owner.as_agent(owner.open(instance.world))
        client.greet("script")
        client.act_batch(
            (move.name, move.params) for move in instance.required_oracle().reference[:-1]
        )
        owner.as_person(client.id).act(
            "connect", {"from": "Return", "to": "Intact?", "label": "no"}
        )
        page = playwright.chromium.launch(executable_path=find_browser()).new_page(
            viewport={"width": 1480, "height": 900}
        )
        page.goto(player_link(owner.home, session=client.id))
        page.get_by_role("button", name="Check").click()
        page.locator(".verdict").wait_for()
        page.screenshot(path=DOCS / "images/player.png")
        bench, command = owner.home.root / "example", [sys.executable, "-m", "practonaut"]
        subprocess.run(
            [*command, "bench", "--agent", "random", "--tasks", EXAMPLE_TASKS, "--out", bench],
            check=True,
        )
        subprocess.run(
            [*command, "report", bench, "--verify", "--html", DOCS / "example-report.html"],
            check=True,
        )
        owner.group.stop()


if __name__ == "__main__":
    for name, text in derived().items():
        (DOCS / name).write_text(text)
    if "--pictures" in sys.argv:
        with TemporaryDirectory() as home:
            os.environ["PRACTONAUT_HOME"] = home
            pictures()
