"""Recognises values that an app works out from a typed text."""

import re
import unicodedata

from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.takes import Take
from practonaut.kinds.web.rows.model import table_of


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


def _slugs_of(text: str) -> set[str]:
    lower = text.lower()
    plain = unicodedata.normalize("NFKD", lower).encode("ascii", "ignore").decode()
    texts = (lower, plain, re.sub(r"[^\w\s-]", "", plain))
    slugs = {re.sub(r"[\W_]+", gap, one) for one in texts for gap in "-_"}
    return slugs | {slug.strip("-_") for slug in slugs}
