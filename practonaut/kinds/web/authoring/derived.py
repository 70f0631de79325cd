"""Recognises values that an app works out, from a typed text or from the current day."""

import re
import unicodedata
from datetime import datetime
from typing import Any

from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.takes import Take
from practonaut.kinds.web.goals.dates import date_in
from practonaut.kinds.web.rows.model import Scalar, table_of


def is_slug(finding: Finding, column: str, take: Take) -> bool:
    """Of a text in the same new row. It may keep a typo that was fixed in that text."""
    values = finding.values.get(0, {})
    slug = values.get(column)
    if finding.kind != "added" or not isinstance(slug, str) or slug in take.entered:
        return False
    # Another row that has it shows a default, such as the status "open" of a note called "Open".
    if any(
        table_of(id) == finding.table and row.get(column) == slug
        for id, row in take.start.rows.items()
    ):
        return False
    typed = (text for text in take.entered if text in values.values())
    return any(slug in _slugs_of(text) for text in typed) and any(map(str.isalpha, slug))


def moving_date(value: Scalar, take: Take) -> dict[str, Any] | None:
    """The match for a date that nobody typed and no row had, such as a default in 14 days."""
    day = date_in(value)
    if day is None or any(value in row.values() for row in take.start.rows.values()):
        return None
    numbers = [{int(one) for one in re.findall(r"\d{1,4}", text)} for text in take.entered]
    if any(day.day in one and (day.year in one or day.month in one) for one in numbers):
        return None
    then = datetime.fromtimestamp(take.time).astimezone()
    return {"is": value, "as_of": then.isoformat(timespec="minutes")}


def _slugs_of(text: str) -> set[str]:
    lower = text.lower()
    plain = unicodedata.normalize("NFKD", lower).encode("ascii", "ignore").decode()
    texts = (lower, plain, re.sub(r"[^\w\s-]", "", plain))
    slugs = {re.sub(r"[\W_]+", gap, one) for one in texts for gap in "-_"}
    return slugs | {slug.strip("-_") for slug in slugs}
