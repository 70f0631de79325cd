"""Writes a report out in the forms that were asked for."""

import json
from pathlib import Path

from practonaut.base.files import write_file
from practonaut.client.owner import Owner
from practonaut.report import cards
from practonaut.report.atif import trajectory
from practonaut.report.comparison import Comparison
from practonaut.report.folder import CALLS, BenchFolder
from practonaut.report.format import Report
from practonaut.report.junit import junit as junit_of
from practonaut.report.pages import Bench, comparison_page, report_page
from practonaut.report.sft import dataset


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
    sft: Path | None,
    only: str = "",
) -> None:
    with Owner() as owner:
        if html:
            write_file(html, report_page(report, folder, standing, owner, only))
        for run in report.runs:
            if not (atif and CALLS in run.files):
                continue
            text = json.dumps(trajectory(run, report, folder), indent=1)
            write_file(atif / f"{Path(run.folder).name}.json", text)
        if sft:
            write_file(sft, dataset(report, folder))
        # These show right answers, which a sealed agent must not find.
        owner.home.remember(*filter(None, (html, atif, sft)))
    if junit:
        write_file(junit, junit_of(report))
    if badge:
        write_file(badge, cards.badge(report, standing).svg())
    if card:
        _write_cards(report, standing, card)


def export_comparison(comparison: Comparison, before: Bench, after: Bench, html: Path) -> None:
    with Owner() as owner:
        write_file(html, comparison_page(comparison, before, after, owner))
        # It shows right answers, which a sealed agent must not find.
        owner.home.remember(html)


def _write_cards(report: Report, standing: str, path: Path) -> None:
    """`path` is the stem of the four files, with or without either of their extensions."""
    stem = path.with_suffix("") if path.suffix.lower() in (".svg", ".png") else path
    for theme, suffix in ("light", ""), ("dark", "-dark"):
        drawn = cards.card(report, standing, theme)
        write_file(Path(f"{stem}{suffix}.svg"), drawn.svg())
        write_file(Path(f"{stem}{suffix}.png"), drawn.png())
