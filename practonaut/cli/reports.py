"""`report` and `compare`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from practonaut.cli.options import AsJson
from practonaut.cli.output import say, say_json, say_table

if TYPE_CHECKING:
    from practonaut.report.folder import BenchFolder
    from practonaut.report.format import Report

commands = typer.Typer()

ReportPath = Annotated[Path, Argument(help="A report.json, or its folder.")]
Html = Annotated[Path | None, Option(help="Write a self-contained page.")]

_CONSISTENT = "consistency-checked, not re-verified"
_MOST_CAUSES = 5


@commands.command()
def report(
    path: ReportPath,
    verify: Annotated[bool, Option("--verify", help="Judge every run again.")] = False,
    html: Html = None,
    junit: Annotated[Path | None, Option(help="Write JUnit XML.")] = None,
    card: Annotated[
        Path | None, Option(help="Write STEM.svg, STEM.png, and both with -dark.")
    ] = None,
    badge: Annotated[Path | None, Option(help="Write an SVG badge.")] = None,
    atif: Annotated[Path | None, Option(help="Write a folder of ATIF trajectories.")] = None,
    as_json: AsJson = False,
) -> None:
    """Check a bench's report, and show or export it. Exits with 1 if it does not hold."""
    from practonaut.report.folder import BenchFolder

    folder = BenchFolder.of(path)
    folder.require_apart(html, junit, card, badge, atif)
    loaded = folder.report()
    faults, standing = _examined(folder, loaded, verify=verify)
    if as_json:
        summary = loaded.summary.model_dump(mode="json")
        say_json(
            {"ok": not faults, "standing": standing, "differences": faults, "summary": summary}
        )
    elif faults:
        say("The report does not hold:", *(f"  {fault}" for fault in faults))
    else:
        say_summary(loaded)
        say(f"The report is {standing}.")
    if faults:
        raise typer.Exit(1)
    if html or junit or card or badge or atif:
        from practonaut.report.exports import export

        export(folder, loaded, standing, html=html, junit=junit, card=card, badge=badge, atif=atif)


@commands.command()
def compare(
    before: ReportPath,
    after: ReportPath,
    fail_on_regression: Annotated[
        bool,
        Option("--fail-on-regression", help="Exit with 1 on a regression or a significant drop."),
    ] = False,
    html: Html = None,
    as_json: AsJson = False,
) -> None:
    """Compare two benches, instance by instance."""
    from practonaut.files import write_file
    from practonaut.report import comparison
    from practonaut.report.folder import BenchFolder

    folders = BenchFolder.of(before), BenchFolder.of(after)
    for folder in folders:
        folder.require_apart(html)
    old, new = (folder.report() for folder in folders)
    found = comparison.compare(old, new)
    if html:
        from practonaut.report.pages import comparison_page

        write_file(html, comparison_page(found, old, new))
    if fail_on_regression:
        comparison.require_able_to_fire(old, new, found)
    if as_json:
        say_json(found.as_json())
    else:
        say(
            f"Interface: {found.interface}",
            f"Before: pass@1 {found.before}",
            f"After:  pass@1 {found.after}",
        )
        say(found.conclusion, *found.notes)
        lists = {
            "Regression": found.regressions,
            "Only before": found.only_before,
            "Only after": found.only_after,
        }
        for line in (f"{title}: {name}" for title, names in lists.items() for name in names):
            say(line)
    raise typer.Exit(fail_on_regression and bool(found.regressions or found.significant_drop))


def say_summary(report: "Report") -> None:
    from practonaut.report.metrics import by_task

    rows = []
    for task, runs in by_task(report.runs).items():
        scored = [run for run in runs if run.passed is not None]
        errors = Counter(
            e["class"] for run in scored for e in (run.verdict or {}).get("errors", ())[:1]
        )
        errors.update(run.status for run in runs if run.status != "completed")
        passed = f"{sum(bool(run.passed) for run in scored)}/{len(scored)}"
        actions = f"{sum(run.actions for run in scored) / len(scored):.1f}" if scored else ""
        name = task + " (candidate)" * task.startswith("challenge/")
        rows.append((name, passed, actions, ", ".join(kind for kind, _ in errors.most_common(3))))
    say_table(("task", "passed", "actions", "errors"), rows)
    summary = report.summary
    say("", f"{report.agent_name}: {summary}")
    say(f"{report.setup.interface} interface, {report.mode}, isolation {report.isolation}")
    if summary.pass_at_1:
        say(f"pass@1 {summary.pass_at_1}")
    if (k := max(summary.pass_hat_k, default=1)) > 1:
        say(f"pass^{k} {summary.pass_hat_k[k]}")
    if summary.usage.cost is not None:
        say(f"cost ${summary.usage.cost:.2f}, by the client's word")
    causes = Counter(f"{run.status}: {run.cause}" for run in report.runs if run.cause)
    for cause, count in causes.most_common(_MOST_CAUSES):
        say(f"{count} × {cause}")


def _examined(folder: "BenchFolder", report: "Report", *, verify: bool) -> tuple[list[str], str]:
    if not verify:
        from practonaut.report.metrics import inconsistencies

        return list(inconsistencies(report)), _CONSISTENT
    from practonaut.client.owner import Owner
    from practonaut.client.replies import MODES
    from practonaut.report.verification import differences

    with Owner() as owner:
        in_app = report.mode == MODES[owner.mode] == "real-engine"
        return differences(
            folder, report, owner
        ), "re-verified" + ", and replayed in the app" * in_app
