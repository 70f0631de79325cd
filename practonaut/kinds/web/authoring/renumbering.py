"""Recognises an app that gives its rows other ids, as some do to close the gap after a deletion.

A goal by such ids would ask for one record to be turned into the next.
"""

from collections import defaultdict

from practonaut.kinds.web.authoring.takes import Take
from practonaut.kinds.web.rows.model import Row, table_of


def steady_keys(take: Take) -> dict[str, str]:
    """For each table in which a row has taken another's id, a column that tells its rows apart."""
    start = take.start
    touched: dict[str, list[str]] = defaultdict(list)
    for id in take.changes.keys() & start.rows.keys():
        touched[table_of(id)].append(id)
    found = {}
    for table, ids in touched.items():
        generated = start.table(table).generated
        if not generated or len(ids) < 2:
            continue
        old = {_content(start.rows[id], generated): id for id in ids}
        new = {id: _content(row, generated) for id in ids if (row := take.changes[id])}
        if any(old.get(content, id) != id for id, content in new.items()):
            rows = [row for id, row in start.rows.items() if table_of(id) == table]
            unique = (name for name in rows[0] if name not in generated and _is_unique(name, rows))
            if column := next(unique, None):
                found[table] = column
    return found


def _content(row: Row, generated: tuple[str, ...]) -> frozenset[tuple[str, object]]:
    return frozenset((name, value) for name, value in row.items() if name not in generated)


def _is_unique(column: str, rows: list[Row]) -> bool:
    texts = {value for row in rows if isinstance(value := row.get(column), str)}
    return len(texts) == len(rows)
