"""The page of one bench."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from practonaut.base.errors import BadInput
from practonaut.client.owner import Owner
from practonaut.kinds import KINDS
from practonaut.report.costs import costs_of
from practonaut.report.folder import BenchFolder
from practonaut.report.format import Report, Run
from practonaut.report.headline import cost_of, headline_of, headlines_by_task
from practonaut.report.pages.charts import size_chart
from practonaut.report.pages.gallery import Gallery
from practonaut.report.pages.rendering import render
from practonaut.report.pages.runs import RunReader, anchor_of
from practonaut.report.pages.words import say
from practonaut.report.sizes import headlines_by_size

# Failed runs come first, then unscored ones.
_RANK = {False: 0, None: 1, True: 2}


@dataclass(frozen=True)
class _UnmadeRun:
    task: str
    seed: int
    repeat: int
    anchor: str


def report_page(
    report: Report, folder: BenchFolder, standing: str, owner: Owner, only: str = ""
) -> str:
    """With `only`, it lists just the runs whose names hold that text."""
    runs = [run for run in report.runs if only in run.name]
    if only and not runs:
        example = f' Their names read like "{report.runs[0].name}".' if report.runs else ""
        raise BadInput(f'No run has "{only}" in its name.{example}')
    gallery = Gallery()
    reader = RunReader(folder, owner, gallery)
    views = [reader.view(run) for run in _by_interest(runs)]
    views.sort(key=lambda view: _place(view.run))
    unmade = [] if only else _unmade(report)
    causes = Counter(cause for view in views for cause in view.causes)
    if unmade:
        causes["not_run"] = len(unmade)
    tasks = headlines_by_task(report)
    return render(
        "report.html",
        report=report,
        standing=standing,
        only=only,
        has_folder=reader.has_folder,
        headline=headline_of(report),
        cost=cost_of(report),
        costs=costs_of(report.runs, report.setup.interface),
        size_charts=[size_chart(*family) for family in headlines_by_size(report).items()],
        causes=causes.most_common(),
        meanings=_meanings_of_causes(),
        tasks=sorted(tasks.items(), key=lambda task: (task[1].rate.value, task[0])),
        views=views,
        unmade=unmade,
        pictures=gallery.pictures,
    )


def _meanings_of_causes() -> dict[str, str]:
    """A report alone does not say which apps it is of, so every kind is asked."""
    meanings = dict(say.table("cause"))
    for kind in KINDS:
        meanings.update(kind.reports.error_meanings)
    return meanings


def _place(run: Run) -> tuple[int, str, int, int]:
    return _RANK[run.passed], run.task, run.seed, run.repeat


def _by_interest(runs: Sequence[Run]) -> list[Run]:
    """Failures first, and a failure of every task before a second one of any."""
    seen = Counter[tuple[bool | None, str]]()
    ranked = []
    for run in sorted(runs, key=lambda run: run.repeat):
        seen[run.passed, run.task] += 1
        ranked.append((_RANK[run.passed], seen[run.passed, run.task], run))
    return [run for *_, run in sorted(ranked, key=lambda one: one[:2])]


def _unmade(report: Report) -> list[_UnmadeRun]:
    made = {(run.instance, run.repeat) for run in report.runs}
    return [
        _UnmadeRun(instance.task, seed, repeat, anchor_of(instance.hash, repeat))
        for instance, seed, repeat in report.planned_runs()
        if (instance.hash, repeat) not in made
    ]
