"""A bench's result in the terminal."""

from collections import Counter
from typing import TYPE_CHECKING

from practonaut.cli.output import say, say_table

if TYPE_CHECKING:
    from practonaut.report.format import Report, Run

_MOST_CAUSES = 5
_MOST_ERRORS = 3


def say_summary(report: "Report") -> None:
    from practonaut.report.headline import cost_of, headline_of, headlines_by_task
    from practonaut.report.metrics import by_task
    from practonaut.report.wording import score_text

    runs = by_task(report.runs)
    rows = []
    for task, own in headlines_by_task(report).items():
        name = f"{task} (candidate)" if task.startswith("challenge/") else task
        made = runs.get(task, [])
        errors = _commonest_errors(made, own.unmade)
        score = score_text(own.score.value) if own.score else ""
        rows.append((name, f"{own.passed}/{own.planned}", score, _mean_actions(made), errors))
    say_table(("task", "passed", "score", "actions", "errors"), rows)

    headline = headline_of(report)
    passed = f"{headline.passed} of {headline.planned} passed"
    say("", f"{report.agent_name}: {passed}, {headline.scored} of {headline.planned} scored")
    say(f"{report.setup.interface} interface, {report.mode}, isolation {report.isolation_name}")
    if report.exposure:
        say(report.exposure)
    if report.setup.share:
        say(f"shared with the agent: {', '.join(report.setup.share)}")
    say(f"pass@1 {headline.rate} {headline.retried}".rstrip())
    if not headline.is_complete:
        say(f"  {headline.range}")
    if headline.largest_k > 1:
        say(f"pass^{headline.largest_k} {headline.pass_hat(headline.largest_k)}")
    if headline.score:
        say(f"mean score {headline.score.as_score()}")
    if cost := cost_of(report):
        say(f"cost {cost}")
    _say_costs(report)
    causes = Counter(_cause(run) for run in report.runs if run.status != "completed" or run.cause)
    for cause, count in causes.most_common(_MOST_CAUSES):
        say(f"{count} × {cause}")
    if others := causes.most_common()[_MOST_CAUSES:]:
        say(f"{sum(count for _, count in others)} × other causes, which report.json gives")


def _say_costs(report: "Report") -> None:
    from practonaut.report.cost_wording import PER_PASS, per_pass, per_run
    from practonaut.report.costs import costs_of

    costs = costs_of(report.runs, report.setup.interface)
    rows = [(unit, per_run(cost, unit), per_pass(cost, unit)) for unit, cost in costs.items()]
    say("")
    say_table(("cost in", "for each run", "for each pass"), rows)
    say(PER_PASS, "")


def _cause(run: "Run") -> str:
    return f"{run.status}: {run.cause}" if run.cause else run.status


def _mean_actions(runs: list["Run"]) -> str:
    counts = [run.actions for run in runs if run.passed is not None]
    return f"{sum(counts) / len(counts):.1f}" if counts else ""


def _commonest_errors(runs: list["Run"], unmade: int) -> str:
    errors: Counter[str] = Counter()
    for run in runs:
        # Each class counts once for a run.
        classes = dict.fromkeys(error["class"] for error in (run.verdict or {}).get("errors", ()))
        errors.update(list(classes))
    errors.update(run.status for run in runs if run.status != "completed")
    errors += Counter({"not run": unmade})
    return ", ".join(kind for kind, _ in errors.most_common(_MOST_ERRORS))
