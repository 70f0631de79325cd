"""`report`, `compare` and `leaderboard`."""

from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from practonaut.cli.options import AsJson
from practonaut.cli.output import say, say_json, say_table
from practonaut.cli.summary import say_summary

if TYPE_CHECKING:
    from practonaut.report.comparison import Comparison
    from practonaut.report.folder import BenchFolder
    from practonaut.report.format import Report
    from practonaut.report.leaderboard import Leaderboard
    from practonaut.report.verification import Verification

commands = typer.Typer()


def _fraction(text: str) -> float:
    """Below 0 if the text is no number."""
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return -1


def _rise(text: str) -> float:
    rise = _fraction(text)
    # "20" is more likely to mean 20% than 2,000%, and would let nearly any rise through.
    if not 0 <= rise < inf or (rise > 1 and not text.endswith("%")):
        raise typer.BadParameter(f"Write {text} as a percentage, such as 20% or 150%, or as 0.2.")
    return rise


def _share(text: str) -> float:
    share = _fraction(text)
    if not 0 <= share <= 1:
        raise typer.BadParameter(f"{text} is not between 0 and 1. Write it as 0.8 or as 80%.")
    return share


ReportPath = Annotated[Path, Argument(help="A report.json, or its folder.")]
Html = Annotated[Path | None, Option(help="Write an HTML page that needs no other files.")]
MinPass = Annotated[
    float | None,
    Option(parser=_share, metavar="SHARE", help="Exit with 1 if pass@1 is lower: 0.8 or 80%."),
]
MaxDrop = Annotated[
    float | None,
    Option(parser=_share, metavar="SHARE", help="Exit with 1 if pass@1 fell by more: 0.1 or 10%."),
]
MaxCostRise = Annotated[
    float | None,
    Option(
        parser=_rise,
        metavar="SHARE",
        help="Exit with 1 if a run's mean cost rose by more, and not by chance: 0.2 or 20%.",
    ),
]
CostUnitOption = Annotated[
    Literal["dollars", "tokens", "seconds", "actions"] | None,
    Option(help="What --max-cost-rise counts. The default is dollars."),
]


@commands.command()
def report(
    path: ReportPath,
    verify: Annotated[
        bool, Option("--verify", help="Check every run again from its stored history.")
    ] = False,
    min_pass: MinPass = None,
    html: Html = None,
    only: Annotated[
        str, Option(metavar="TEXT", help="On the page, list only runs with this in their name.")
    ] = "",
    junit: Annotated[Path | None, Option(help="Write JUnit XML.")] = None,
    card: Annotated[
        Path | None, Option(help="Write a result card: PATH.svg, PATH.png, and a dark one of each.")
    ] = None,
    badge: Annotated[Path | None, Option(help="Write an SVG badge.")] = None,
    atif: Annotated[Path | None, Option(help="Write a folder of ATIF trajectories.")] = None,
    sft: Annotated[
        Path | None, Option(help="Write the passing runs as JSONL, for fine-tuning.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check a bench's report, and show or export it. Exits with 1 if the check fails."""
    from practonaut.report.folder import BenchFolder
    from practonaut.report.headline import headline_of
    from practonaut.report.metrics import summary_of
    from practonaut.report.regression_gate import below_floor

    if only and not html:
        raise typer.BadParameter("--only chooses the runs of a page, so it needs --html.")
    folder = BenchFolder.of(path)
    folder.require_apart(html, junit, card, badge, atif, sft)
    loaded = folder.report()
    found = _examined(folder, loaded, verify=verify)
    failures = [] if min_pass is None else list(below_floor(loaded, min_pass))
    if as_json:
        # The summary of an older report lacks fields that its runs can give.
        derived = summary_of(loaded.runs, loaded.instances, loaded.setup)
        summary = (derived if found.holds else loaded.summary).model_dump(mode="json")
        result = {"summary": summary, "retries": headline_of(loaded).retries}
        say_json(found.as_json() | result | {"gate_failures": failures})
    else:
        _say_verification(found)
        _say_gate(failures)
    if found.holds and (html or junit or card or badge or atif or sft):
        from practonaut.report.exports import export

        standing = found.standing
        export(
            folder,
            loaded,
            standing,
            html=html,
            junit=junit,
            card=card,
            badge=badge,
            atif=atif,
            sft=sft,
            only=only,
        )
    if failures or not found.holds:
        raise typer.Exit(1)


@commands.command()
def compare(
    before: ReportPath,
    after: ReportPath,
    fail_on_regression: Annotated[
        bool,
        Option("--fail-on-regression", help="Exit with 1 on a regression or a significant drop."),
    ] = False,
    min_pass: MinPass = None,
    max_drop: MaxDrop = None,
    max_cost_rise: MaxCostRise = None,
    cost_unit: CostUnitOption = None,
    html: Html = None,
    as_json: AsJson = False,
) -> None:
    """Compare two benches, instance by instance."""
    from practonaut.report import comparison
    from practonaut.report.folder import BenchFolder
    from practonaut.report.regression_gate import Gate

    if cost_unit and max_cost_rise is None:
        raise typer.BadParameter("--cost-unit says what --max-cost-rise counts, so it needs that.")
    folders = BenchFolder.of(before), BenchFolder.of(after)
    for folder in folders:
        folder.require_apart(html)
    old, new = (folder.report() for folder in folders)
    found = comparison.compare(old, new)
    if html:
        from practonaut.report.exports import export_comparison
        from practonaut.report.pages import Bench

        export_comparison(found, Bench(old, folders[0]), Bench(new, folders[1]), html)
    gate = Gate(fail_on_regression, min_pass, max_drop, max_cost_rise, cost_unit or "dollars")
    failures = gate.failures(found, new)
    if as_json:
        say_json(found.as_json() | {"gate_failures": failures})
    else:
        _say_comparison(found)
        _say_gate(failures)
    if failures:
        raise typer.Exit(1)


@commands.command()
def leaderboard(
    paths: Annotated[list[Path], Argument(help="Two or more report.json files, or their folders.")],
    html: Html = None,
    as_json: AsJson = False,
) -> None:
    """Show several benches side by side: their rates, and what those cost."""
    from practonaut.report.folder import BenchFolder
    from practonaut.report.leaderboard import leaderboard_of

    folders = {str(path): BenchFolder.of(path) for path in paths}
    if len(folders) < 2:
        raise typer.BadParameter("Name two benches or more. For one, use `practonaut report`.")
    for folder in folders.values():
        folder.require_apart(html)
    found = leaderboard_of({source: folder.report() for source, folder in folders.items()})
    if html:
        from practonaut.base.files import write_file
        from practonaut.report.pages import leaderboard_page

        write_file(html, leaderboard_page(found))
    if as_json:
        say_json(found.as_json())
    else:
        _say_leaderboard(found)


def _examined(folder: "BenchFolder", report: "Report", *, verify: bool) -> "Verification":
    from practonaut.report.verification import Verification

    if not verify:
        from practonaut.report.metrics import inconsistencies

        return Verification(report, list(inconsistencies(report)))
    from practonaut.client.owner import Owner
    from practonaut.report.rejudging import verify as verify_runs

    with Owner() as owner:
        return verify_runs(folder, report, owner)


def _say_verification(found: "Verification") -> None:
    if found.differences:
        say("The report does not hold:", *(f"  {one}" for one in found.differences))
    if found.rejudged:
        say(*found.extent)
        say("Today's checker judges these runs differently. Bench again for a current score:")
        say(*(f"  {one}" for one in found.rejudged))
    if found.holds:
        say_summary(found.report)
        say(f"The report is {found.standing}.", *found.extent)


def _say_comparison(found: "Comparison") -> None:
    from practonaut.report.cost_wording import PER_PASS, per_pass

    say(found.headline, f"Interface: {found.interface}")
    for side, headline in ("Before:", found.before), ("After: ", found.after):
        say(f"{side} pass@1 {headline.rate}; {headline.counts}")
        if not headline.is_complete:
            say(f"  {headline.range}")
        if headline.score:
            say(f"        mean score {headline.score.as_score()}")
    say(found.conclusion, *found.notes, "", *map(str, found.shifts.values()), "")
    rows = [
        (unit, per_pass(old, unit), per_pass(found.costs_after[unit], unit))
        for unit, old in found.costs_before.items()
    ]
    say_table(("for each pass", "before", "after"), rows)
    say(PER_PASS, "")
    for pair in found.pairs:
        if pair.change:
            say(f"{pair.trend.capitalize()}: {pair.name}, {pair.counts}")
    left_out = {
        "Edited, so not compared": found.edited,
        "Unscored": found.unscored,
        "Only before": found.only_before,
        "Only after": found.only_after,
    }
    for title, names in left_out.items():
        for name in names:
            say(f"{title}: {name}")


def _say_leaderboard(found: "Leaderboard") -> None:
    from practonaut.report.cost_wording import PER_PASS, per_pass
    from practonaut.report.wording import counted

    say(f"{len(found.entries)} benches on {counted(found.instances, 'shared instance')}")
    if found.warning:
        say(found.warning)
    for place, entry in enumerate(found.entries, 1):
        headline = entry.headline
        say("", f"{place}. {entry.agent} ({entry.source})")
        if entry.remarks:
            say(f"   {entry.remarks}")
        say(f"   pass@1 {headline.rate}; {headline.counts}")
        if headline.score:
            say(f"   mean score {headline.score.as_score()}")
        for unit, cost in entry.costs.items():
            say(f"   {unit} for each pass: {per_pass(cost, unit)}")
    say("", PER_PASS)


def _say_gate(failures: list[str]) -> None:
    for failure in failures:
        say(f"The gate fails: {failure}")
