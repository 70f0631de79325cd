"""Finds the start rows that a goal names, and refuses a goal that cannot be meant as it stands."""

import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from json import dumps

from cachetools import LRUCache, cached

from practonaut.base import limits
from practonaut.base.errors import BadInput
from practonaut.base.files import blaming
from practonaut.base.suggestions import closest, did_you_mean
from practonaut.kinds.web.goals.language import (
    NAME,
    REST,
    WILDCARD,
    Added,
    Answer,
    Best,
    Changed,
    Condition,
    Impossible,
    Match,
    Removed,
    RowGoal,
    spelling_of,
)
from practonaut.kinds.web.goals.row_index import RowIndex
from practonaut.kinds.web.goals.values import fits, names_file, text_of
from practonaut.kinds.web.rows.model import ROW_ID, Link, Snapshot, table_of
from practonaut.v1.world_pb2 import World

_ROWS_NAMED = 3
# What a resolved goal counts for in the cache, besides its start.
_GOAL_BYTES = 2**17


class ResolvedGoal:
    """A goal beside its start. Raises `BadInput`, with the field at fault, if they do not fit."""

    def __init__(self, goal: RowGoal, start: Snapshot) -> None:
        self.goal = goal
        self.start = start
        self.index = RowIndex(start.rows)
        parts = {f'The condition "{one.id}"': one for one in goal.conditions}
        _require_distinct([REST, "", *(one.id for one in goal.conditions)], "condition", "an id")
        allowed = {f"guard.allow[{at}]": one for at, one in enumerate(goal.allow)}
        new = [
            one for one in (*goal.conditions, *goal.allow) if isinstance(one, Added) and one.name
        ]
        _require_distinct([str(one.name) for one in new], "new row", "a name")
        # The new rows that have a name, by that name.
        self.named = {str(one.name): one for one in new}
        # The start rows that each `changed` and `removed` is about, by the condition's id. Of a
        # `best`: the row of each of its options.
        self.targets: dict[str, list[str]] = {}
        for where, part in (parts | allowed).items():
            with blaming(where):
                self._require_sound(part)
                if isinstance(part, Changed | Removed) and where in parts:
                    self.targets[part.id] = self._targets_of(part)
                if isinstance(part, Best):
                    self.targets[part.id] = self._option_rows(part)
        self._require_no_conflict()

    def is_picked(self, part: Changed | Removed, id: str) -> bool:
        """Whether a start row is one that an allowance is about."""
        return subject_of(part) in (id, table_of(id)) and self._fits(id, part.where)

    def target_of(self, match: Match) -> str:
        """What a link leads to: a new row's name, or a start row's id."""
        assert match.row
        if not NAME.fullmatch(match.row):
            return self._only_row(match.row, match.where)
        if match.row not in self.named:
            hint = did_you_mean(match.row, self.named)
            hint = hint or f' If the text itself is meant, write {{"is": "{match.row}"}}.'
            raise BadInput(f'no new row is named "{match.row}" by "as".{hint}')
        return match.row

    def link_to(self, target: str, table: str, column: str) -> Link:
        """Which of the target's columns a column holds, if it leads there."""
        other = self.named[target].added if target in self.named else table_of(target)
        declared = self.start.table(table).links.get(column)
        if declared and (declared.column == ROW_ID or declared.table == other):
            return Link(table=other, column=declared.column)
        # As where one column can lead to any table, and another says to which.
        if len(key := self.start.table(other).key) == 1:
            return Link(table=other, column=key[0])
        raise BadInput(
            f"{table}.{column} cannot link to {other}, which has no single key. "
            'Name the column that it holds under "links" in the app\'s profile.'
        )

    def _targets_of(self, part: Changed | Removed) -> list[str]:
        subject = subject_of(part)
        if not part.each:
            return [self._only_row(subject, part.where)]
        return self._rows(subject, part.where)

    def _option_rows(self, best: Best) -> list[str]:
        rows = []
        for number, option in enumerate(best.options):
            with blaming(f"options[{number}]"):
                self._require_sound(option)
                if option.each or any(one.row or one.any for one in option.values.values()):
                    raise BadInput("an option gives plain values to one row.")
                for name in option.uses.keys() - best.limits.keys():
                    raise BadInput(f'there is no limit "{name}".{did_you_mean(name, best.limits)}')
                rows.append(self._only_row(option.changed, option.where))
        return rows

    def _only_row(self, subject: str, where: Mapping[str, Match]) -> str:
        found = self._rows(subject, where)
        if len(found) > 1:
            raise BadInput(
                f"{len(found)} rows of the start fit, such as {', '.join(found[:_ROWS_NAMED])}. "
                'Tell them apart in "where". A condition with "each": true is about all of them.'
            )
        return found[0]

    def _rows(self, subject: str, where: Mapping[str, Match]) -> list[str]:
        table = table_of(subject)
        if not self.index.in_table(table):
            hint = did_you_mean(table, self.index.tables)
            raise BadInput(f'the start has no rows in a table "{table}".{hint}')
        if subject != table and subject not in self.start.rows:
            example = self.index.in_table(table)[0]
            raise BadInput(f"the start has no row {subject}. A row of it is {example}.")
        ids = self.index.in_table(table) if subject == table else [subject]
        for column, match in where.items():
            if subject == table and match.one_of and len(match.one_of) == 1:
                ids = min(ids, self.index.alike(table, column, match.one_of[0]), key=len)
        if found := [id for id in ids if self._fits(id, where)]:
            return found
        wanted = dumps({c: spelling_of(match) for c, match in where.items()}, ensure_ascii=False)
        raise BadInput(f"no row of {subject} fits {wanted}.{self._hint(table, where)}")

    def _fits(self, id: str, where: Mapping[str, Match]) -> bool:
        return all(self._has(id, column, match) for column, match in where.items())

    def _has(self, id: str, column: str, match: Match) -> bool:
        value = self.start.rows[id].get(column)
        if not match.row:
            return fits(match, value)
        if NAME.fullmatch(match.row):
            raise BadInput(f'"where" is about the start, which cannot link to {match.row}.')
        target = self.target_of(match)
        link = self.link_to(target, table_of(id), column)
        key = self.index.value(target, link.column)
        return names_file(value, key) if match.by_name else text_of(value) == text_of(key)

    def _hint(self, table: str, where: Mapping[str, Match]) -> str:
        rows = [self.start.rows[id] for id in self.index.in_table(table)]
        columns = {column for row in rows for column in row}
        for column, match in where.items():
            if column not in columns:
                return f' None has a value in "{column}".{did_you_mean(column, columns)}'
            if match.one_of and not any(fits(match, row.get(column)) for row in rows):
                values = {text_of(row.get(column)) for row in rows}
                if like := closest(text_of(match.one_of[0]), values):
                    return f' One has the {column} "{like}".'
        return ""

    def _require_sound(self, part: Condition) -> None:
        if isinstance(part, Answer):
            for match in part.answer if isinstance(part.answer, list) else [part.answer]:
                if not (match.one_of or match.contains or match.words):
                    raise BadInput("an answer needs is, one_of, contains or words.")
        if not isinstance(part, Added | Changed | Removed):
            return
        table = table_of(subject_of(part))
        if self.start.profile.ignores_table(table):
            raise BadInput(f"the app's profile ignores the table {table}.")
        if isinstance(part, Added) and table != part.added:
            raise BadInput(f'a new row has no id yet. Write "added": "{table}".')
        if not isinstance(part, Removed):
            for column, match in part.values.items():
                self._require_testable(table, column, match)

    def _require_testable(self, table: str, column: str, match: Match) -> None:
        if match.any:
            return
        if column.endswith(WILDCARD):
            raise BadInput(f'"{column}" stands for several columns, so it takes {{"any": true}}.')
        if self.start.profile.ignores_column(table, column):
            raise BadInput(f"the app's profile ignores the column {table}.{column}.")
        if column in self.start.table(table).generated and not match.after:
            raise BadInput(
                f"the app makes up {table}.{column}, so leave it out. "
                'To link to a new row, give it "as": "@name".'
            )
        if match.row:
            self.link_to(self.target_of(match), table, column)

    def _require_no_conflict(self) -> None:
        answers = [one for one in self.goal.conditions if isinstance(one, Answer | Impossible)]
        if len(answers) > 1:
            raise BadInput("A goal has one answer. For several values, give a list.")
        if answers and isinstance(answers[0], Impossible) and len(self.goal.conditions) > 1:
            raise BadInput("A task that cannot be done has no other condition.")
        earlier: dict[str, list[Changed | Removed]] = {}
        for one in self.goal.conditions:
            if isinstance(one, Changed | Removed):
                for id in self.targets[one.id]:
                    for other in earlier.setdefault(id, []):
                        _require_compatible(other, one, id)
                    earlier[id].append(one)


def subject_of(part: Added | Changed | Removed) -> str:
    """Its table, or the id of its row."""
    match part:
        case Added():
            return part.added
        case Changed():
            return part.changed
        case Removed():
            return part.removed


def resolved_goal(world: World) -> ResolvedGoal:
    """Kept for the next call, because reading a start costs by its size."""
    return _resolved(world.row_goal, world.document)[0]


@cached(LRUCache(2 * limits.DOCUMENT_BYTES, lambda kept: kept[1]), lock=threading.Lock())
def _resolved(goal: str, document: bytes) -> tuple[ResolvedGoal, int]:
    return ResolvedGoal(RowGoal.from_json(goal), start_in(document)), _GOAL_BYTES + len(document)


@lru_cache(maxsize=4)
def start_in(document: bytes) -> Snapshot:
    try:
        return Snapshot.from_bytes(document)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise BadInput("It does not hold the rows of a web app.") from None


def _require_distinct(names: Sequence[str], of: str, what: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise BadInput(f'Each {of} needs {what} of its own, and "{name}" is not one.')


def _require_compatible(first: Changed | Removed, second: Changed | Removed, id: str) -> None:
    both = f'The conditions "{first.id}" and "{second.id}"'
    if isinstance(first, Removed) or isinstance(second, Removed):
        raise BadInput(f"{both} are both about {id}, and one of them removes it.")
    if shared := sorted(first.values.keys() & second.values.keys()):
        raise BadInput(f"{both} both give the {shared[0]} of {id}. Keep one.")
