"""Finds the size that an app notes of an upload. A final line end changes it, but not the text."""

import re

from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.takes import Take

_SIZE = re.compile(r"((file|byte)_?)?size(_?bytes)?|bytes|content_?length", re.IGNORECASE)


def is_size_of_the_upload(column: str, finding: Finding, take: Take) -> bool:
    """Only if a row holds the file's text. Of several files, the size may tell which is which."""
    texts = [move.params.get("text") for move in take.moves if move.name == "upload"]
    if len(texts) != 1 or not isinstance(texts[0], str) or not _SIZE.fullmatch(column):
        return False
    size = len(texts[0].encode())
    rows = [row for row in take.changes.values() if row]
    is_read = any(texts[0].strip() in row.values() for row in rows)
    has_size = all(values.get(column) == size for values in finding.values.values())
    return is_read and has_size and str(size) not in take.entered
