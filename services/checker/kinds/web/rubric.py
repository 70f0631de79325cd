"""A goal, made ready once to judge any number of states."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from practonaut.kinds.web.goals.language import (
    Added,
    Best,
    Changed,
    Condition,
    Match,
    MayAdd,
    Option,
    Removed,
)
from practonaut.kinds.web.goals.resolving import ResolvedGoal, resolved_goal, subject_of
from practonaut.kinds.web.goals.sentences import GoalWording
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import ROW_ID, Link, Scalar, Table, rows_hash, table_of
from practonaut.services.checker.kinds.web.expectations import Expected, Pattern, Reference, Test
from practonaut.v1.verdict_pb2 import Finding
from practonaut.v1.world_pb2 import World


class Rubric:
    """Whatever costs by the size of the start is done here, and at most once."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.resolved: ResolvedGoal = resolved_goal(world)
        self.goal = self.resolved.goal
        self.start = self.resolved.start
        self._tables: dict[str, Table] = {}
        self._findings: dict[str, list[Finding]] = {}
        # The new rows that are asked for, and those of which only so many are allowed.
        self.new_rows: list[Expected] = []
        # Those of which there may be any number.
        self.unlimited: list[Expected] = []
        # By a start row's id: the conditions that change it, and the id of the one that removes it.
        self.changes: dict[str, list[Changed]] = defaultdict(list)
        self.removals: dict[str, str] = {}
        # By their table or row.
        self._allowances: dict[str, list[Changed | Removed]] = defaultdict(list)
        for condition in self.goal.conditions:
            self._read(condition)
        for number, allowed in enumerate(self.goal.allow):
            self._read_allowance(allowed, f"allow {number}")
        self.named = {one.name: one for one in (*self.new_rows, *self.unlimited)}
        # For each `changed` and `removed`: how many of its rows are not yet so at the start.
        self.rows_to_do: Counter[str] = Counter()
        self._to_change = {id: self._expected(id) for id in self.changes}

    @cached_property
    def start_hash(self) -> str:
        return rows_hash(self.start.parts())

    def table(self, name: str) -> Table:
        if name not in self._tables:
            self._tables[name] = self.start.table(name)
        return self._tables[name]

    def findings(self, language: str) -> list[Finding]:
        if language not in self._findings:
            self._findings[language] = GoalWording(self.resolved, language).findings()
        return self._findings[language]

    def expected_of(self, id: str) -> Expected:
        """What should have become of a start row that the goal does not remove."""
        return self._to_change.get(id) or self._expected(id)

    def links_of(self, id: str) -> dict[str, Reference]:
        """A start row's links by a made-up id, which a row loses if it is made anew."""
        row = self.start.rows[id]
        links = {column: self._link_by(table_of(id), column, row[column]) for column in row}
        return {column: reference for column, reference in links.items() if reference}

    def rows_linking_to(self, id: str) -> Iterator[str]:
        """Among the start's rows."""
        index = self.resolved.index
        for table in index.tables:
            for column, link in self.table(table).links.items():
                if link.table in ("", table_of(id)):
                    for other in index.alike(table, column, index.value(id, link.column)):
                        reference = self._link_by(table, column, index.value(other, column))
                        if reference and reference.target == id:
                            yield other

    def _read(self, condition: Condition) -> None:
        match condition:
            case Added():
                name = condition.name or f"condition {condition.id}"
                pattern = self._pattern(condition)
                self.new_rows.append(Expected(name, condition.added, pattern, None, condition.id))
                if condition.or_more:
                    self.unlimited.append(self._optional(condition, name))
            case Changed():
                for id in self.resolved.targets[condition.id]:
                    self.changes[id].append(condition)
            case Removed():
                self.removals |= dict.fromkeys(self.resolved.targets[condition.id], condition.id)
            case Best():
                rows = self.resolved.targets[condition.id]
                for id, option in zip(rows, condition.options, strict=True):
                    self._allowances[id].append(option)

    def _read_allowance(self, allowed: MayAdd | Changed | Removed, default_name: str) -> None:
        if not isinstance(allowed, MayAdd):
            self._allowances[subject_of(allowed)].append(allowed)
            return
        name = allowed.name or default_name
        if allowed.at_most is None:
            self.unlimited.append(self._optional(allowed, name))
        else:
            names = [name, *(f"{name} {number}" for number in range(1, allowed.at_most))]
            self.new_rows += [self._optional(allowed, one) for one in names]

    def _optional(self, added: Added, name: str) -> Expected:
        pattern = self._pattern(added, optional=True)
        is_unused = isinstance(added, MayAdd) and added.unused
        return Expected(name, added.added, pattern, is_required=False, is_unused=is_unused)

    def _expected(self, id: str) -> Expected:
        table = table_of(id)
        changes = self.changes.get(id, ())
        values = {column: match for one in changes for column, match in one.values.items()}
        allowances = [*self._allowances.get(id, ()), *self._allowances.get(table, ())]
        allowances = [one for one in allowances if self.resolved.is_picked(one, id)]
        return Expected(
            id,
            table,
            self._pattern_of(table, values, optional=False),
            old=self.start.rows[id],
            conditions={column: one.id for one in changes for column in one.values},
            kept_links={c: link for c, link in self.links_of(id).items() if c not in values},
            allowed=tuple(
                replace(self._pattern(one, optional=True), is_whole=isinstance(one, Option))
                for one in allowances
                if isinstance(one, Changed)
            ),
            is_required=bool(changes) or not any(isinstance(one, Removed) for one in allowances),
        )

    def _pattern(self, part: Added | Changed, *, optional: bool = False) -> Pattern:
        return self._pattern_of(table_of(subject_of(part)), part.values, optional=optional)

    def _pattern_of(self, table: str, values: Mapping[str, Match], *, optional: bool) -> Pattern:
        return Pattern.of(
            {c: self._test(table, c, match, optional=optional) for c, match in values.items()}
        )

    def _test(self, table: str, column: str, match: Match, *, optional: bool) -> Test:
        if match.row:
            target = self.resolved.target_of(match)
            added = self.resolved.named.get(target)
            to_any = isinstance(added, MayAdd) or bool(optional and added and added.or_more)
            link = self.resolved.link_to(target, table, column)
            return Reference(target, link, to_any and not match.after, match.by_name, match.after)
        if match.one_of and len(match.one_of) == 1:
            return self._link_by(table, column, match.one_of[0]) or match
        return match

    def _link_by(self, table: str, column: str, value: Scalar) -> Reference | None:
        """To the start row whose made-up id a column holds, if it does."""
        link = self.table(table).links.get(column)
        if link is None or not self._is_made_up(link):
            return None
        index = self.resolved.index
        for id in index.alike(link.table, link.column, value):
            if text_of(index.value(id, link.column)) == text_of(value):
                return Reference(id, Link(table=table_of(id), column=link.column))
        return None

    def _is_made_up(self, link: Link | None) -> bool:
        """A key can be a link itself, as where one table extends another."""
        seen = set()
        while link and link not in seen:
            if link.column == ROW_ID or link.column in self.table(link.table).generated:
                return True
            seen.add(link)
            link = self.table(link.table).links.get(link.column)
        return False
