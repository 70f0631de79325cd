"""Self-contained HTML pages: of one bench, of a comparison, and of a leaderboard."""

from practonaut.report.pages.comparison import Bench, comparison_page
from practonaut.report.pages.leaderboard import leaderboard_page
from practonaut.report.pages.report import report_page

__all__ = ["Bench", "comparison_page", "leaderboard_page", "report_page"]
