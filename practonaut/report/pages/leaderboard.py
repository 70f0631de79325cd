"""The page of several benches. It is made from their reports alone, and shows no answers."""

from practonaut.report.format import COST_UNITS
from practonaut.report.leaderboard import Leaderboard
from practonaut.report.pages.charts import cost_chart
from practonaut.report.pages.rendering import render


def leaderboard_page(leaderboard: Leaderboard) -> str:
    charts = {unit: cost_chart(leaderboard.entries, unit) for unit in COST_UNITS}
    return render(
        "leaderboard.html",
        leaderboard=leaderboard,
        charts=[chart for chart in charts.values() if chart],
        unknown_units=[unit for unit, chart in charts.items() if not chart],
        pictures=[],
    )
