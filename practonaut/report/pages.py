"""Self-contained HTML pages. They run no script, and load nothing."""

from base64 import b64encode
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

import orjson
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from practonaut import limits
from practonaut.actions import name_and_params
from practonaut.apps import items_of
from practonaut.authoring.rehearsal import rehearsal
from practonaut.board.aliases import Aliases
from practonaut.board.canvas import xml_safe
from practonaut.board.items import Items, after, board_of, each
from practonaut.board.labels import quoted
from practonaut.board.schematic import schematic
from practonaut.client.owner import Owner
from practonaut.errors import PractonautError
from practonaut.report.comparison import Comparison
from practonaut.report.folder import HISTORY, BenchFolder, screenshot_name
from practonaut.report.format import Report, Run
from practonaut.report.metrics import by_task, outcomes, pass_rate
from practonaut.v1.history_pb2 import Entry
from practonaut.v1.host_pb2 import Call

_MOST_LINES = 200
_MOST_SCREENSHOTS = 600
_SCREENSHOTS_A_RUN = 30

_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def report_page(report: Report, folder: BenchFolder, standing: str, owner: Owner) -> str:
    teller = _Teller(folder, owner)
    runs = sorted(report.runs, key=lambda run: {False: 0, None: 1, True: 2}[run.passed])
    stories = [teller.story(run) for run in runs]
    classes = Counter(
        kind
        for run in runs
        if run.passed is False
        for kind in {error["class"] for error in (run.verdict or {}).get("errors", ())}
    )
    tasks = [(task, own, pass_rate(outcomes(own).values())) for task, own in by_task(runs).items()]
    page = _templates.get_template("report.html").render(
        report=report,
        standing=standing,
        stories=stories,
        classes=classes.most_common(),
        tasks=sorted(tasks, key=lambda task: (task[2].value if task[2] else 0, task[0])),
        pictures=teller.pictures,
        errors_named=limits.ERRORS_NAMED,
    )
    return xml_safe(page)


def comparison_page(comparison: Comparison, before: Report, after: Report) -> str:
    template = _templates.get_template("comparison.html")
    return xml_safe(template.render(comparison=comparison, before=before, after=after))


@dataclass(frozen=True)
class _Picture:
    id: int
    width: int
    height: int


@dataclass
class _Story:
    run: Run
    prompt: str = ""
    trajectory: list[str] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    final: _Picture | None = None
    target: _Picture | None = None
    screenshots: list[dict[str, Any]] = field(default_factory=list)
    output: str = ""


class _Teller:
    """Equal pictures are kept once."""

    def __init__(self, folder: BenchFolder, owner: Owner) -> None:
        self.pictures: dict[Markup, _Picture] = {}
        self._folder = folder
        self._owner = owner
        self._starts: dict[str, tuple[Items, _Picture | None]] = {}
        self._screenshots_left = _MOST_SCREENSHOTS

    def story(self, run: Run) -> _Story:
        story = _Story(run, self._folder.instance(run.instance).world.prompt)
        if not run.passed and "agent.stderr" in run.files:
            story.output = self._folder.file(run, "agent.stderr")[-2000:].decode(errors="replace")
        if HISTORY in run.files:
            start, story.target = self._start_and_target(run.instance)
            entries = self._folder.record(run).history.entries
            faulty = {
                id for error in (run.verdict or {}).get("errors", ()) for id in error.get("ids", ())
            }
            story.final = self._picture(after(start, (entry.diff for entry in entries)), faulty)
            story.trajectory = [*_trajectory(start, entries[:_MOST_LINES])]
            calls = self._folder.calls(run)
            story.calls, story.screenshots = calls[:_MOST_LINES], [*self._screenshots(run, calls)]
        return story

    def _start_and_target(self, hash: str) -> tuple[Items, _Picture | None]:
        if hash not in self._starts:
            instance = self._folder.instance(hash)
            start = items_of(instance.world.app, instance.world.document)
            try:
                reference = instance.required_oracle().reference
                with rehearsal(self._owner, instance.world, reference, quick=True) as seat:
                    diffs = [entry.diff for entry in self._owner.record(seat.id).history.entries]
                changed = {item.id for diff in diffs for item in each(diff.put)}
                self._starts[hash] = start, self._picture(after(start, diffs), changed)
            except PractonautError:
                self._starts[hash] = start, None
        return self._starts[hash]

    def _picture(self, items: Items, marked: Collection[str]) -> _Picture:
        canvas = schematic(board_of(items.values()), marked, largest=900)
        picture = _Picture(len(self.pictures), canvas.width, canvas.height)
        return self.pictures.setdefault(Markup(canvas.svg()), picture)

    def _screenshots(self, run: Run, calls: list[Call]) -> Iterator[dict[str, Any]]:
        shown = [(n, call) for n, call in enumerate(calls, 1) if screenshot_name(n) in run.files]
        for number, call in shown[-_SCREENSHOTS_A_RUN:][: self._screenshots_left]:
            from PIL import Image

            self._screenshots_left -= 1
            image = Image.open(BytesIO(self._folder.file(run, screenshot_name(number))))
            image.convert("RGB").reduce(2).save(small := BytesIO(), "WEBP", method=0)
            arguments = orjson.loads(call.arguments)
            spots = arguments.get("path", [arguments] if call.tool in ("click", "scroll") else [])
            path = [(spot.get("x", 0), spot.get("y", 0)) for spot in spots]
            yield {
                "number": number,
                "call": call,
                "path": path,
                "data": b64encode(small.getvalue()).decode(),
            }


def _trajectory(start: Items, entries: list[Entry]) -> Iterator[str]:
    seen, aliases = dict(start), Aliases(start.values())

    def name(value: Any) -> str:
        if isinstance(value, list):
            return f"[{', '.join(map(name, value))}]"
        if isinstance(value, float):
            return f"{value:g}"
        label = getattr(seen.get(value), "label", "") or getattr(seen.get(value), "name", "")
        return quoted(label) if label else aliases.short.get(value) or quoted(value)

    for entry in entries:
        changed = list(each(entry.diff.put))
        if entry.HasField("action"):
            action, params = name_and_params(entry.action)
            yield f"{action}({', '.join(f'{k}={name(v)}' for k, v in params.items() if v != '')})"
        seen |= {item.id: item for item in changed}
        aliases.learn(changed)
        if not entry.HasField("action"):
            ids = [*(item.id for item in changed), *entry.diff.removed][:8]
            yield f"{entry.WhichOneof('kind') or 'direct edit'}: {', '.join(map(name, ids))}"
