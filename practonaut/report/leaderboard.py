"""Several benches side by side, on the instances that all of them planned."""

from collections.abc import Mapping
from dataclasses import dataclass

from practonaut.base.errors import BadInput
from practonaut.report.comparison import as_if_prepared, result_as_json, terms_of
from practonaut.report.costs import costs_on
from practonaut.report.format import Cost, CostUnit, Report
from practonaut.report.headline import Headline, headline_of
from practonaut.report.metrics import inconsistencies
from practonaut.report.wording import counted


@dataclass(frozen=True)
class Entry:
    """One bench's result on the shared instances."""

    # The report's path, as it was given.
    source: str
    agent: str
    headline: Headline
    costs: dict[CostUnit, Cost]
    # Its own value of each term in which the benches differ.
    terms: dict[str, object]
    # How many of its instances another bench lacks.
    left_out: int

    @property
    def remarks(self) -> str:
        """What a reader must know before setting it beside the others."""
        remarks = [f"{name}: {_term(value)}" for name, value in self.terms.items()]
        if self.left_out:
            remarks.append(f"{counted(self.left_out, 'instance')} left out")
        return ", ".join(remarks)

    def as_json(self) -> dict[str, object]:
        return {
            "report": self.source,
            "agent": self.agent,
            **result_as_json(self.headline, self.costs),
            "terms": self.terms,
            "left_out": self.left_out,
        }


@dataclass(frozen=True)
class Leaderboard:
    # By pass@1 and then by score, the best first.
    entries: list[Entry]
    instances: int

    @property
    def warning(self) -> str:
        """Empty if all the benches ran on the same terms."""
        differing = ", ".join(self.entries[0].terms)
        return f"These benches ran on different terms: {differing}." if differing else ""

    def as_json(self) -> dict[str, object]:
        return {"instances": self.instances, "benches": [one.as_json() for one in self.entries]}


def leaderboard_of(reports: Mapping[str, Report]) -> Leaderboard:
    """`reports` are by their paths."""
    for source, report in reports.items():
        if problem := next(inconsistencies(report), None):
            raise BadInput(f"{source} is not consistent: {problem}")
    reports = {source: _filled_in(report, reports) for source, report in reports.items()}
    shared = _shared_instances(reports)
    terms = {source: terms_of(report) for source, report in reports.items()}
    first, *others = terms.values()
    differing = [name for name in first if any(own[name] != first[name] for own in others)]
    entries = [
        Entry(
            source=source,
            agent=report.agent_name,
            headline=headline_of(report, shared),
            costs=costs_on(report, shared),
            terms={name: terms[source][name] for name in differing},
            left_out=len(report.instances) - len(shared),
        )
        for source, report in reports.items()
    ]
    return Leaderboard(sorted(entries, key=_result, reverse=True), len(shared))


def _filled_in(report: Report, reports: Mapping[str, Report]) -> Report:
    for other in reports.values():
        report = as_if_prepared(report, other)
    return report


def _shared_instances(reports: Mapping[str, Report]) -> set[str]:
    shared = None
    for source, report in reports.items():
        own = {one.hash for one in report.instances}
        shared = own if shared is None else shared & own
        if not shared:
            raise BadInput(
                f"{source} has none of the instances that the reports before it share. "
                "Bench every agent on the same tasks and seeds, in one language."
            )
    return shared or set()


def _result(entry: Entry) -> tuple[float, float]:
    score = entry.headline.score
    return entry.headline.rate.value, score.value if score else 0


def _term(value: object) -> str:
    return "each task's own" if value is None else str(value)
