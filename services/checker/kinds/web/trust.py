"""Trusts a goal only once it has shown that it fails what is plainly wrong."""

import threading
from datetime import UTC

from cachetools import LRUCache, cached

from practonaut.base import limits
from practonaut.base.errors import BadInput
from practonaut.history.chain import world_hash
from practonaut.kinds.web.goals.date_forms import readings_of
from practonaut.kinds.web.goals.dates import moments_in
from practonaut.kinds.web.goals.language import REST, Added, Changed, Match, Removed
from practonaut.kinds.web.goals.resolving import subject_of
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import POSITION, Row, Scalar, table_of
from practonaut.services.checker.kinds.web.difference import Difference
from practonaut.services.checker.kinds.web.expectations import Expected
from practonaut.services.checker.kinds.web.mistakes import mistakes_in
from practonaut.services.checker.kinds.web.rubric import Rubric
from practonaut.v1.world_pb2 import World

# What a rubric counts for in the cache, besides its document.
_RUBRIC_BYTES = 2**19
_ANY_TEXT = "probe"
# In seconds since 1970. A smaller number is no time.
_EARLIEST_TIME = 10**9


@cached(
    LRUCache(2 * limits.DOCUMENT_BYTES, lambda rubric: _RUBRIC_BYTES + len(rubric.world.document)),
    key=world_hash,
    lock=threading.Lock(),
)
def trusted_rubric(world: World) -> Rubric:
    """Raises `BadInput` unless an undone condition, a doubled row and harm to another all fail."""
    rubric = Rubric(world)
    if not rubric.goal.conditions:
        raise BadInput("The goal asks for nothing. Give it a condition that must become true.")
    at_start = mistakes_in(rubric, {})
    unmet = {mistake.condition for mistake in at_start}
    undone = {(one.condition, one.start_id) for one in at_start if one.start_id}
    rubric.rows_to_do.update(condition for condition, _ in undone)
    for condition in rubric.goal.conditions:
        if condition.id not in unmet:
            raise BadInput(f'The condition "{condition.id}" is true at the start already.')
    _require_doubles_to_fail(rubric)
    _require_harm_to_fail(rubric)
    return rubric


def _require_doubles_to_fail(rubric: Rubric) -> None:
    single = {
        one.id for one in rubric.goal.conditions if isinstance(one, Added) and not one.or_more
    }
    ids = {one.name: f"{one.table}[{_ANY_TEXT} {at}]" for at, one in enumerate(rubric.new_rows)}
    required = [one for one in rubric.new_rows if one.is_required]
    difference = Difference(rubric, {ids[one.name]: _example(rubric, one, ids) for one in required})
    anchors = {one.name: {ids[one.name]} for one in required} | {id: {id} for id in rubric.changes}
    optional = [*rubric.unlimited, *(one for one in rubric.new_rows if not one.is_required)]
    # A copy of a row that `or_more` asks for is allowed on purpose.
    optional = [one for one in optional if one.name not in anchors]
    allowed = {id for one in optional for id in difference.fitting(one, anchors)}
    for one in required:
        if one.condition in single and ids[one.name] in allowed:
            raise BadInput(
                f'The guard allows the row of the condition "{one.condition}" to be added twice. '
                'Allow fewer rows or, if a second one does no harm, give it "or_more": true.'
            )


def _example(rubric: Rubric, expected: Expected, ids: dict[str, str]) -> Row:
    """A row that is as expected. Its row id stands in for each id that the app would make up."""
    row: Row = dict.fromkeys(rubric.table(expected.table).generated, ids[expected.name])
    for column, test in expected.pattern.tests.items():
        if isinstance(test, Match):
            row[column] = _example_value(test)
        elif test.target in ids:
            key = rubric.named[test.target].pattern.tests.get(test.link.column)
            row[column] = _example_value(key) if isinstance(key, Match) else ids[test.target]
        elif test.target in rubric.start.rows:
            row[column] = rubric.resolved.index.value(test.target, test.link.column)
    return row


def _example_value(match: Match) -> Scalar:
    if match.one_of:
        return match.one_of[0]
    if match.between:
        return match.between[0]
    return match.serial or " ".join(match.words or match.contains or [_ANY_TEXT])


def _require_harm_to_fail(rubric: Rubric) -> None:
    """Harms a row in each table that the goal is about or, if they have none to spare, in any."""
    index = rubric.resolved.index
    parts = (one for one in rubric.goal.conditions if isinstance(one, Added | Changed | Removed))
    tables = {table_of(subject_of(one)) for one in parts}
    victims = _bystanders(rubric, tables) or _bystanders(rubric, set(index.tables))
    garbled = {id: row for id in victims if (row := _garbled(rubric, id)) != index.rows[id]}
    for harm, changes in ("removed", dict.fromkeys(victims)), ("overwritten", garbled):
        if changes and all(one.condition != REST for one in mistakes_in(rubric, changes)):
            raise BadInput(
                f"The guard allows {next(iter(changes))} to be {harm}, though the goal is not "
                'about it. Say in "where" which rows may change.'
            )


def _garbled(rubric: Rubric, id: str) -> Row:
    table = rubric.table(table_of(id))
    kept = {*table.key, *table.generated, *table.links, POSITION}
    row = rubric.start.rows[id]
    # Beside its times, a row between two records may say only which they are.
    if len(table.links) > 1 and all(_is_a_time(row[column]) for column in row.keys() - kept):
        kept -= table.links.keys()
    return row | {column: f"{text_of(row[column])}?" for column in row if column not in kept}


def _is_a_time(value: Scalar) -> bool:
    moments = moments_in(text_of(value))
    return bool(readings_of(value, UTC)) or any(one > _EARLIEST_TIME for one in moments)


def _bystanders(rubric: Rubric, tables: set[str]) -> list[str]:
    """Of each table, a row that the goal does not name, and one that the guard protects if any."""
    found = []
    for table in sorted(tables):
        ids = rubric.resolved.index.in_table(table)
        others = [id for id in ids if id not in rubric.changes and id not in rubric.removals]
        guarded = (id for id in others if _is_guarded(rubric.expected_of(id)))
        if others:
            found.append(next(guarded, others[0]))
    return found


def _is_guarded(expected: Expected) -> bool:
    return expected.is_required and not expected.allowed
