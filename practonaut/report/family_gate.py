"""The gate that a generated family must pass, with real agents, to be more than a candidate."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from practonaut.base.errors import BadInput
from practonaut.client.owner import Owner
from practonaut.report.format import Report
from practonaut.report.metrics import inconsistencies, outcomes
from practonaut.report.permutation import SIGNIFICANT
from practonaut.report.statistics import mcnemar
from practonaut.report.wording import percent
from practonaut.validation.self_checks import problems_of
from practonaut.worlds.instances import instance_of
from practonaut.worlds.library import FIRST_TEST_SEED, challenge_names

_LEAST_INSTANCES = 24
_MOST_UNSCORED = 0.05
_MOST_BY_CHANCE = 0.05
_HARD_ENOUGH = 0.10, 0.80
_LEAST_LEAD = 0.20


@dataclass(frozen=True)
class Criterion:
    """One test of the gate, and what was found."""

    text: str
    met: bool
    found: str
    # Whether failing it makes the reports unusable, and not just the family too weak.
    voids: bool = False


@dataclass(frozen=True)
class Ruling:
    """How one family fares at the gate."""

    task: str
    criteria: list[Criterion]

    @property
    def standing(self) -> str:
        unmet = [criterion for criterion in self.criteria if not criterion.met]
        if not unmet:
            return "passed"
        return "void, and still a candidate" if any(c.voids for c in unmet) else "still a candidate"


def rulings(reports: Sequence[Report], owner: Owner) -> list[Ruling]:
    for report in reports:
        if problem := next(inconsistencies(report), None):
            raise BadInput(f"The report {report.id} is not consistent: {problem}")
    benched = {one.task for report in reports for one in report.instances}
    tasks = [task for task in challenge_names() if task in benched]
    if not tasks:
        raise BadInput("None of the reports is of a generated family, such as challenge/pack-3.")
    return [_ruling(task, [r for r in reports if _test_seeds(r, task)], owner) for task in tasks]


def _ruling(task: str, reports: list[Report], owner: Owner) -> Ruling:
    seeds = {hash: seed for report in reports for hash, seed in _test_seeds(report, task).items()}
    shared = [
        hash for hash in seeds if all(hash in _test_seeds(report, task) for report in reports)
    ]
    rates = [(report, _rates(report, shared)) for report in reports]
    scripted = {r.setup.agent: rate for r, rate in rates if r.setup.agent_kind == "built-in"}
    real = [(r, rate) for r, rate in rates if r.setup.agent_kind != "built-in" and rate]
    real.sort(key=lambda one: -fmean(one[1].values()))
    unscored = max((_unscored(report, shared) for report in reports), default=0)
    language = reports[0].setup.language if reports else None
    flaws = [
        p for hash in shared for p in problems_of(instance_of(task, seeds[hash], language), owner)
    ]
    oracle = _mean(scripted.get("oracle"))
    chance = _mean(scripted.get("random"))
    best = fmean(real[0][1].values()) if real else None
    setups = {tuple(report.terms.values()) for report in reports}
    return Ruling(
        task,
        [
            Criterion(
                f"every report has the same {_LEAST_INSTANCES} or more test instances",
                len(shared) >= _LEAST_INSTANCES,
                f"{len(shared)} from seed {FIRST_TEST_SEED}",
            ),
            Criterion(
                "they ran on the same terms",
                len(setups) == 1,
                f"{len(setups)} set(s) of terms",
                voids=len(setups) > 1,
            ),
            Criterion(
                f"at most {_MOST_UNSCORED:.0%} of runs are unscored",
                unscored <= _MOST_UNSCORED,
                _shown(unscored),
                voids=True,
            ),
            Criterion("the reference passes all", oracle == 1, _shown(oracle)),
            Criterion(
                f"random passes at most {_MOST_BY_CHANCE:.0%}",
                chance is not None and chance <= _MOST_BY_CHANCE,
                _shown(chance),
            ),
            Criterion(
                "every near miss fails",
                bool(shared) and not flaws,
                flaws[0] if flaws else f"on {len(shared)} instances",
            ),
            Criterion(
                "the strongest real agent passes {:.0%} to {:.0%}".format(*_HARD_ENOUGH),
                best is not None and _HARD_ENOUGH[0] <= best <= _HARD_ENOUGH[1],
                _shown(best),
            ),
            _separation([rate for _, rate in real]),
        ],
    )


def _separation(rates: list[dict[str, float]]) -> Criterion:
    """Only the weakest agent is tested, so that more reports give no more chances to pass."""
    text = f"the weakest is {_LEAST_LEAD * 100:.0f} points lower, by the exact McNemar test"
    gaps = (
        [rates[0][id] - rates[-1][id] for id in rates[0] if id in rates[-1]]
        if len(rates) > 1
        else []
    )
    if not gaps:
        return Criterion(text, False, "needs reports of two real agents")
    p = mcnemar(sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps))
    lead = round(fmean(gaps), 6)
    return Criterion(
        text, lead >= _LEAST_LEAD and p < SIGNIFICANT, f"{lead * 100:.0f} points, p = {p:.3g}"
    )


def _test_seeds(report: Report, task: str) -> dict[str, int]:
    planned = (one for one in report.instances if one.task == task)
    return {one.hash: one.seeds[0] for one in planned if one.seeds[0] >= FIRST_TEST_SEED}


def _rates(report: Report, hashes: list[str]) -> dict[str, float]:
    return {hash: fmean(passes) for hash, passes in outcomes(report.runs).items() if hash in hashes}


def _mean(rates: dict[str, float] | None) -> float | None:
    return fmean(rates.values()) if rates else None


def _unscored(report: Report, hashes: list[str]) -> float:
    scored = sum(run.passed is not None for run in report.runs if run.instance in hashes)
    return 1 - scored / (len(hashes) * report.setup.repeats) if hashes else 0


def _shown(rate: float | None) -> str:
    return "no such report" if rate is None else percent(rate)
