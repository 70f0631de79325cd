"""The results of generated families, size by size."""

import re
from collections import defaultdict

from practonaut.report.format import Report
from practonaut.report.headline import Headline, headlines_by_task

# The library's families are under "challenge", and a user's own under "family".
_FAMILY_TASK = re.compile(r"(?P<family>(?:challenge|family)/.+)-(?P<size>[1-5])")


def headlines_by_size(report: Report) -> dict[str, dict[int, Headline]]:
    """By family, and in the order of size. Only of families that were run in several sizes."""
    found: dict[str, dict[int, Headline]] = defaultdict(dict)
    for task, headline in headlines_by_task(report).items():
        if match := _FAMILY_TASK.fullmatch(task):
            found[match["family"]][int(match["size"])] = headline
    return {family: dict(sorted(own.items())) for family, own in found.items() if len(own) > 1}
