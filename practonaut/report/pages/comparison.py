"""The page of a comparison. For each instance that changed, it shows why the worse side failed."""

from collections import defaultdict
from dataclasses import dataclass

from practonaut.client.owner import Owner
from practonaut.report.comparison import Comparison, Pair
from practonaut.report.folder import BenchFolder
from practonaut.report.format import Report, Run
from practonaut.report.pages.errors import errors_of
from practonaut.report.pages.gallery import Gallery
from practonaut.report.pages.rendering import render
from practonaut.report.pages.runs import RunReader, RunView

_MOST_EXAMPLES = 3


@dataclass(frozen=True)
class Bench:
    report: Report
    folder: BenchFolder


@dataclass(frozen=True)
class _Failures:
    """The failed runs of one instance on its worse side."""

    count: int
    # They differ in their errors.
    examples: list[RunView]
    has_folder: bool


class _Side:
    def __init__(self, bench: Bench, owner: Owner, gallery: Gallery) -> None:
        self._reader = RunReader(bench.folder, owner, gallery)
        self._failed: dict[str, list[Run]] = defaultdict(list)
        for run in bench.report.runs:
            if run.passed is False:
                self._failed[run.instance].append(run)

    def failures(self, pair: Pair) -> _Failures:
        runs = self._failed[pair.instance]
        distinct: dict[tuple[str, ...], Run] = {}
        for run in runs:
            distinct.setdefault(tuple(error.text for error in errors_of(run.verdict or {})), run)
        examples = [self._reader.view(run) for run in list(distinct.values())[:_MOST_EXAMPLES]]
        return _Failures(len(runs), examples, self._reader.has_folder)


def comparison_page(comparison: Comparison, before: Bench, after: Bench, owner: Owner) -> str:
    gallery = Gallery()
    old = _Side(before, owner, gallery)
    new = _Side(after, owner, gallery)
    failures = {
        pair.instance: (new if pair.change < 0 else old).failures(pair)
        for pair in comparison.pairs
        if pair.change
    }
    return render(
        "comparison.html",
        comparison=comparison,
        before=before.report,
        after=after.report,
        failures=failures,
        pictures=gallery.pictures,
    )
