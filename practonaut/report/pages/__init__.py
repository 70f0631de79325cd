"""Self-contained HTML pages: of one bench, and of a comparison."""

from practonaut.report.pages.comparison import Bench, comparison_page
from practonaut.report.pages.report import report_page

__all__ = ["Bench", "comparison_page", "report_page"]
