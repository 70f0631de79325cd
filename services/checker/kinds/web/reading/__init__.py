"""The checker's own reading of an app's stores, by the rules in `docs/stores.md`.

It shares only data models with the reader that writes histories, so that a fault in either shows
as a disagreement, and not as a wrong score. `exports` gets raw tables out of an export, `cells`
flattens a record, and `tables` makes rows with ids.
"""

from practonaut.kinds.web.rows.model import Row, Snapshot
from practonaut.services.checker.kinds.web.reading.exports import raw_tables
from practonaut.services.checker.kinds.web.reading.tables import rows_of

__all__ = ["rows_of_export"]


def rows_of_export(export: bytes, start: Snapshot) -> dict[str, Row]:
    """The rows by id, after the start's profile. Raises NoVerdict if the export is damaged."""
    rows: dict[str, Row] = {}
    for table in raw_tables(export, start.profile):
        rows |= rows_of(table, start.profile)
    return rows
