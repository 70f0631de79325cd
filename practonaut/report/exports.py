"""Writes a report out in the forms that were asked for."""

import json
from pathlib import Path

from practonaut.client.owner import Owner
from practonaut.files import write_file
from practonaut.report import cards
from practonaut.report.atif import trajectory
from practonaut.report.folder import CALLS, BenchFolder
from practonaut.report.format import Report
from practonaut.report.junit import junit as junit_of
from practonaut.report.pages import report_page


def export(
    folder: BenchFolder,
    report: Report,
    standing: str,
    *,
    html: Path | None,
    junit: Path | None,
    card: Path | None,
    badge: Path | None,
    atif: Path | None,
) -> None:
    with Owner() as owner:
        if html:
            write_file(html, report_page(report, folder, standing, owner))
        for run in report.runs:
            if not (atif and CALLS in run.files):
                continue
            text = json.dumps(trajectory(run, report, folder), indent=1)
            write_file(atif / f"{Path(run.folder).name}.json", text)
        # Both show right answers, which a sealed agent must not find.
        owner.home.remember(*filter(None, (html, atif)))
    if junit:
        write_file(junit, junit_of(report))
    if badge:
        write_file(badge, cards.badge(report, standing).svg())
    for theme, suffix in (("light", ""), ("dark", "-dark")) if card else ():
        drawn = cards.card(report, standing, theme)
        write_file(Path(f"{card}{suffix}.svg"), drawn.svg())
        write_file(Path(f"{card}{suffix}.png"), drawn.png())
