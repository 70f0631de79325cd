"""Proposes a goal from the takes: what all of them did is asked for, and the rest is allowed.

Text that somebody entered is never freed unasked, because the job is most likely about it.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from practonaut.base.catalogue import Catalogue
from practonaut.base.errors import BadInput
from practonaut.base.mentions import mentions
from practonaut.kinds.contract.authoring import Choices
from practonaut.kinds.web.authoring.app_facts import AppFacts
from practonaut.kinds.web.authoring.composed import is_composed
from practonaut.kinds.web.authoring.counters import raised_by, save_counters, unproven_counters
from practonaut.kinds.web.authoring.derived import is_slug
from practonaut.kinds.web.authoring.edits import RowLink, Value
from practonaut.kinds.web.authoring.feeds import Feeds
from practonaut.kinds.web.authoring.histories import Histories
from practonaut.kinds.web.authoring.leeway import FILLED, FREE, LeewayRules
from practonaut.kinds.web.authoring.logins import LoginTraces
from practonaut.kinds.web.authoring.logs import log_rows
from practonaut.kinds.web.authoring.lookups import lookups_in
from practonaut.kinds.web.authoring.merging import Finding, findings_of, is_same, linked_by
from practonaut.kinds.web.authoring.noise import ProfileEntries, is_current_time
from practonaut.kinds.web.authoring.numbering import Numbering
from practonaut.kinds.web.authoring.old_and_new import OldAndNew
from practonaut.kinds.web.authoring.picking import RowPicker
from practonaut.kinds.web.authoring.positions import rank_match
from practonaut.kinds.web.authoring.renumbering import steady_keys
from practonaut.kinds.web.authoring.stamps import (
    asks_for_nothing,
    is_last_editor,
    is_renewed_time,
    is_stamp,
    is_stamp_of_saving,
    set_match,
)
from practonaut.kinds.web.authoring.subjects import Subjects, plain
from practonaut.kinds.web.authoring.takes import Take, holds
from practonaut.kinds.web.authoring.timing import Timing
from practonaut.kinds.web.authoring.uploads import Uploads
from practonaut.kinds.web.authoring.versions import version_tables
from practonaut.kinds.web.goals.dates import clock_in, date_in
from practonaut.kinds.web.goals.language import WILDCARD
from practonaut.kinds.web.goals.values import is_blank, text_of
from practonaut.kinds.web.goals.wording import Wording
from practonaut.kinds.web.rows.model import Row, Scalar, table_of

Fields = dict[str, Any]


class NoTask(BadInput):
    """The takes make no task. The message says why, in the task's language."""


@dataclass(frozen=True)
class Proposal:
    # As `world.json` spells them.
    conditions: list[Fields]
    allow: list[Fields]
    notes: list[str]
    profile: ProfileEntries
    # A column is asked for that one more save may show to be a counter.
    may_count_saves: bool


def propose(
    takes: Sequence[Take],
    choices: Choices,
    say: Catalogue,
    replay: Take | None,
    facts: AppFacts,
) -> Proposal:
    """`replay` is the first take's actions, played again. What differs there is the app's own."""
    return _Proposer([*takes, replay] if replay else takes, choices, say, replay, facts).proposal()


class _Proposer:
    def __init__(
        self,
        takes: Sequence[Take],
        choices: Choices,
        say: Catalogue,
        replay: Take | None,
        facts: AppFacts,
    ) -> None:
        self._takes = takes
        self._replay = len(takes) - 1 if replay else None
        self._start = takes[0].start
        self._prompt = choices.prompt
        self._say = say
        self._words = Wording(self._start, choices.language)
        self._leeway = LeewayRules(choices.leeway)
        self._subjects = Subjects(self._start)
        self._each = RowPicker(self._start, choices.each, choices.unless)
        self._findings = findings_of(takes)
        self._version_tables = version_tables(self._findings, takes)
        self._log_rows = log_rows(self._findings, takes)
        self._login = LoginTraces(facts.login)
        self._declared_columns = facts.columns
        self._notes: list[str] = []
        self._profile = ProfileEntries()
        content = [one for one in self._findings if one.table not in self._version_tables]
        counters = save_counters(content, takes, choices.prompt)
        self._raised = raised_by(facts.saved_again, takes[0]) if facts.saved_again else set()
        self._unproven = unproven_counters(content, counters) - self._raised
        self._counters = counters - self._unproven
        self._feeds = Feeds(content, takes, self._columns_of)
        content = [one for one in content if one.table not in self._feeds.tables]
        self._linked = linked_by(content)
        self._histories = Histories(content, takes, self._columns_of)
        content = [one for one in content if one.id not in self._log_rows]
        self._content = [one for one in content if not self._histories.explains(one)]
        self._old_and_new = OldAndNew(self._content, takes, self._columns_of)
        self._uploads = Uploads(self._content, takes)
        self._linked |= self._uploads.tied
        self._timing = Timing(takes, choices.prompt)
        self._numbering = Numbering(self._content, takes[0], choices.prompt)

    def proposal(self) -> Proposal:
        if keys := steady_keys(self._takes[0]):
            table, column = min(keys.items())
            entry = f"keys = {{ {json.dumps(table)} = [{json.dumps(column)}] }}"
            raise NoTask(self._say("problem.renumbered", table=table, entry=entry))
        # Only the replay shows which names the app makes up.
        if self._replay and (files := self._uploads.untold()):
            raise NoTask(self._say("problem.untold_files", files=self._say.listed(files)))
        conditions = []
        allow = []
        removals = []
        picked = []
        for finding in self._findings:
            if self._login.explains(finding):
                continue
            if finding.table in self._feeds.tables:
                # So that the author may name it as optional all the same.
                self._leeway.is_optional(finding)
                self._profile.ignore_tables.add(finding.table)
                self._note("feed", table=finding.table)
                continue
            is_history = self._histories.explains(finding) or self._old_and_new.explains(finding)
            if is_history and not self._leeway.is_optional(finding):
                self._note("history", table=finding.table)
            elif not self._is_asked(finding):
                allow.append(self._allowance(finding))
            elif self._each.where_for(finding):
                picked.append(finding)
            elif finding.kind == "removed":
                removals.append(finding)
            else:
                asked, allowed = self._asked_and_allowed(finding)
                conditions += asked
                allow += allowed
        conditions += self._removals(removals)
        if self._each.is_given:
            conditions.insert(0, self._about_each(picked))
        allow += self._feeds.allowances()
        allow += self._histories.allowances() + self._old_and_new.allowances()
        allow += self._unused_lookups() + self._idle_saves()
        allow += self._login.allowances(self._start, conditions)
        self._leeway.require_all_used(self._say)
        distinct = [
            one for at, one in enumerate(allow) if "at_most" in one or one not in allow[:at]
        ]
        for table, column in sorted(self._unproven):
            self._note("unproven_counter", column=f"{table}.{column}")
        notes = list(dict.fromkeys(self._notes))
        return Proposal(conditions, distinct, notes, self._profile, bool(self._unproven))

    def _idle_saves(self) -> list[Fields]:
        """Any row that is saved gets its stamps, its last editor and a counter that was raised."""
        changed = (one for one in self._findings if one.kind == "changed")
        counters = self._counters & (
            self._raised | {(one.table, c) for one in changed for c in one.columns}
        )
        self._profile.ignore_columns.update(f"{table}.{column}" for table, column in counters)
        records = (one for one in self._content if not self._old_and_new.explains(one))
        allow = []
        for table in sorted({*(one.table for one in records), *map(table_of, self._start.rows)}):
            stamps = self._stamps_in(table)
            own = sorted(column for other, column in counters if other == table)
            if own or (stamps and self._holds_more_than(table, stamps)):
                allow.append({"changed": table, "values": dict.fromkeys([*own, *stamps], FREE)})
        return allow

    def _stamps_in(self, table: str) -> list[str]:
        """Of saving. An editor or a date that somebody gives is content."""
        findings = [one for one in self._findings if one.table == table]
        columns = self._columns_of(table).union(*(one.columns for one in findings))
        return [
            column
            for column in sorted(filter(is_stamp_of_saving, columns))
            if not any(self._is_chosen_editor(one, column) for one in findings)
            and not self._may_be_a_given_date(table, column, findings)
            and column not in self._start.table(table).key
        ]

    def _may_be_a_given_date(self, table: str, column: str, findings: Sequence[Finding]) -> bool:
        """Such as the `change_date` of an oil filter. Only a take shows that the app sets a day."""
        if setting := [one for one in findings if column in one.columns]:
            return any(one.surely_entered_in(self._takes, column) for one in setting)
        values = (row.get(column) for row in self._rows_of(table))
        return any(date_in(value) and not clock_in(value) for value in values)

    def _holds_more_than(self, table: str, stamps: Sequence[str]) -> bool:
        """The checker refuses a guard that lets all of a row's values be overwritten."""
        facts = self._start.table(table)
        others = {*stamps, *facts.key, *facts.generated, *facts.links}
        return any(row.keys() - others for row in self._rows_of(table))

    def _unused_lookups(self) -> list[Fields]:
        allow = []
        for lookup in lookups_in(self._content, self._takes[0]):
            self._note("lookup", table=lookup.table)
            values = self._values(lookup.example) if lookup.example else {}
            values |= dict.fromkeys(lookup.made_up, FREE) | {lookup.label: FILLED}
            allow.append({"added": lookup.table, "values": values, "unused": True})
        return allow

    def _is_chosen_editor(self, finding: Finding, column: str) -> bool:
        if not is_last_editor(column):
            return False
        value = finding.values.get(0, {}).get(column)
        if not isinstance(value, RowLink):
            return bool(finding.surely_entered_in(self._takes, column))
        names = self._start.rows.get(value.id, {}).values()
        moves = self._takes[0].moves
        return any(move.params["option"] in names for move in moves if "option" in move.params)

    def _is_met_at_start(self, finding: Finding, values: Fields) -> bool:
        row = self._start.rows[finding.row]
        return all(asks_for_nothing(match, row.get(column)) for column, match in values.items())

    def _asked_and_allowed(self, finding: Finding) -> tuple[list[Fields], list[Fields]]:
        """A time that the take only renewed may also stay as it was."""
        values = self._values(finding)
        values |= self._ranks(finding, values)
        if finding.kind == "changed" and self._is_met_at_start(finding, values):
            return [], [self._fields(finding, values)]
        row = self._start.rows[finding.row] if finding.kind == "changed" else {}
        renewed = {c: one for c, one in values.items() if is_renewed_time(one, row.get(c))}
        asked = {column: one for column, one in values.items() if column not in renewed}
        condition = {"id": finding.id, **self._fields(finding, asked)}
        return [condition], [self._fields(finding, renewed)] if renewed else []

    def _ranks(self, finding: Finding, values: Fields) -> Fields:
        ranks = {}
        for column in (column for column, match in values.items() if isinstance(match, int)):
            if rank := rank_match(finding, column, self._takes[0], self._prompt):
                self._note("rank", column=f"{finding.table}.{column}")
                ranks[column] = rank
        return ranks

    def _is_asked(self, finding: Finding) -> bool:
        if self._leeway.is_optional(finding):
            return False
        if self._is_bookkeeping(finding):
            self._profile.ignore_tables.add(finding.table)
            self._note("bookkeeping", table=finding.table)
            return False
        lacking = [n for n in range(len(self._takes)) if n not in finding.values]
        if not lacking:
            return True
        if lacking == [self._replay]:
            raise NoTask(self._say("problem.not_replayed", change=self._change(finding)))
        session = self._takes[next(iter(finding.values))].session
        if finding.has_entered_text(self._takes):
            key = "problem.entered_once"
            raise NoTask(
                self._say(key, session=session, change=self._change(finding), id=finding.id)
            )
        self._note("only_one_take", session=session, change=self._change(finding))
        return False

    def _is_bookkeeping(self, finding: Finding) -> bool:
        return finding.table in self._version_tables or finding.id in self._log_rows

    def _allowance(self, finding: Finding) -> Fields:
        if finding.kind == "removed":
            return self._fields(finding, {})
        if self._is_bookkeeping(finding):
            if finding.kind == "changed":
                return {"changed": finding.table, "values": dict.fromkeys(finding.columns, FREE)}
            return self._fields(finding, {WILDCARD: FREE})
        fields = self._fields(finding, self._values(finding))
        return fields | {"at_most": 1} if finding.kind == "added" else fields

    def _fields(self, finding: Finding, values: Fields) -> Fields:
        if finding.kind == "added":
            name = {"as": f"@{finding.id}"} if finding.id in self._linked else {}
            return {"added": finding.table, **name, "values": values}
        subject, where = self._subjects.of(finding.row)
        fields = {finding.kind: subject, "where": where, "values": values}
        return {key: value for key, value in fields.items() if value}

    def _about_each(self, findings: Sequence[Finding]) -> Fields:
        """One condition for all the rows that the author has picked by their values."""
        if not findings:
            raise NoTask(self._say("problem.each_fits_nothing"))
        first = findings[0]
        if missed := self._each.rows_like(first) - {one.row for one in findings}:
            raise NoTask(self._say("problem.each_missed", row=min(missed)))
        columns = dict.fromkeys(column for one in findings for column in one.columns)
        outcomes = [(one.kind, one.table, self._values(one, columns)) for one in findings]
        for one, outcome in zip(findings, outcomes, strict=True):
            if outcome != outcomes[0]:
                changes = {"first": self._change(first), "other": self._change(one)}
                raise NoTask(self._say("problem.each_differs", **changes))
        where = self._each.where_for(first)
        fields = {"id": first.id, first.kind: first.table, "where": where, "each": True}
        if first.kind == "changed":
            fields["values"] = self._values(first, columns)
        return fields

    def _removals(self, findings: Sequence[Finding]) -> list[Fields]:
        """Rows that go because their owner goes share one condition."""
        gone = {finding.row for finding in findings}
        covered: set[str] = set()
        conditions = []
        for finding in findings:
            if finding.row in covered:
                continue
            fields = self._fields(finding, {})
            for column in self._start.table(finding.table).links:
                if self._subjects.target_of(finding.row, column) not in gone:
                    continue
                rows = self._subjects.sharing(finding.row, column)
                if len(rows) > 1 and set(rows) <= gone - covered:
                    where = {column: self._subjects.value_of(finding.row, column)}
                    fields = {"removed": finding.table, "where": where, "each": True}
                    covered.update(rows)
                    break
            covered.add(finding.row)
            conditions.append({"id": finding.id, **fields})
        return conditions

    def _values(self, finding: Finding, columns: Iterable[str] = ()) -> Fields:
        """`columns` are by default those that the finding changed."""
        values = {column: self._match(finding, column) for column in columns or finding.columns}
        # The author may free a field that they left alone, and another route may save once more.
        for column in sorted(self._columns_of(finding.table) - values.keys()):
            if freed := self._leeway.freed(finding, column):
                values[column] = freed
            elif is_stamp_of_saving(column) or (finding.table, column) in self._counters:
                values[column] = FREE
        return values

    def _columns_of(self, table: str) -> set[str]:
        """A row leaves out what is null, so a column that no row uses is known by its table."""
        declared = self._declared_columns.get(table, ())
        read = {one for one in declared if not self._start.profile.ignores_column(table, one)}
        facts = self._start.table(table)
        counters = (column for other, column in self._counters if other == table)
        return read.union(facts.links, counters, *self._rows_of(table)) - set(facts.generated)

    def _rows_of(self, table: str) -> list[Row]:
        return [row for id, row in self._start.rows.items() if table_of(id) == table]

    def _match(self, finding: Finding, column: str) -> Any:
        if freed := self._leeway.freed(finding, column):
            return freed
        if (finding.table, column) in self._counters:
            self._note("counter", column=f"{finding.table}.{column}")
            return FREE
        if of_a_file := self._uploads.match(finding, column):
            return of_a_file
        if is_last_editor(column) and not self._is_chosen_editor(finding, column):
            self._note("editor", column=f"{finding.table}.{column}")
            return FREE
        if self._login.changes(finding, column) and not finding.surely_entered_in(
            self._takes, column
        ):
            return FREE
        untouched = self._start.rows[finding.row].get(column) if finding.kind == "changed" else None
        by_take = {n: values.get(column, untouched) for n, values in finding.values.items()}
        seen: list[Value] = []
        for value in by_take.values():
            if not any(is_same(value, earlier) for earlier in seen):
                seen.append(value)
        scalars = [value for value in seen if not isinstance(value, RowLink)]
        if len(scalars) < len(seen):
            return self._link(finding, column, seen)
        if loosened := self._leeway.loosened(finding, column, scalars):
            return loosened
        is_the_apps = self._replay in by_take and not is_same(
            by_take.get(0), by_take[self._replay or 0]
        )
        if serial := self._numbering.match(finding, column):
            self._note("serial", column=f"{finding.table}.{column}")
            return serial
        unlinked = {n: value for n, value in by_take.items() if not isinstance(value, RowLink)}
        return self._date(finding, column, unlinked) or self._scalar(
            finding, column, scalars, unlinked, is_the_apps=is_the_apps
        )

    def _date(self, finding: Finding, column: str, by_take: Mapping[int, Scalar]) -> Any:
        match = self._timing.date_match(by_take)
        if not isinstance(match, dict):
            return match
        if is_stamp(column) and not finding.entered(self._takes, column):
            return None
        self._note("moving_date", column=f"{finding.table}.{column}")
        return match

    def _link(self, finding: Finding, column: str, seen: list[Value]) -> Any:
        link = seen[0]
        if len(seen) > 1 or not isinstance(link, RowLink):
            self._note("takes_differ", column=f"{finding.table}.{column}")
            return FREE
        if link.guessed:
            target = f"{link.guessed.table}.{link.guessed.column}"
            self._profile.links[f"{finding.table}.{column}"] = target
        return f"@{link.id}" if link.is_new else self._subjects.link_to(link.id)

    def _scalar(
        self,
        finding: Finding,
        column: str,
        seen: list[Scalar],
        by_take: Mapping[int, Scalar],
        *,
        is_the_apps: bool,
    ) -> Any:
        name = f"{finding.table}.{column}"
        first = seen[0]
        entered = finding.entered(self._takes, column)
        now = self._takes[0].time
        # A typed number, such as 1, may happen to be part of a date.
        is_a_time = all(is_current_time(value, now) for value in seen if value is not None)
        is_a_time = is_a_time and any(seen) and not any(text_of(v) in entered for v in seen)
        is_in_prompt = holds(self._prompt, text_of(first))
        if (is_a_time and not is_in_prompt) or (is_the_apps and not entered):
            return self._made_up(finding, column, by_take)
        is_spelt_out = mentions(self._prompt, text_of(first))
        if not is_spelt_out and is_slug(finding, column, self._takes[0]):
            self._note("slug", column=name)
            return FILLED
        if not is_in_prompt and is_composed(finding, column, self._content, self._takes[0]):
            self._note("composed", column=name)
            return FILLED
        if len(seen) == 1 or (is_in_prompt and not entered):
            return plain(first)
        if not entered:
            self._note("takes_differ", column=name)
            return FREE
        shared = [text for text in entered if all(holds(text_of(one), text) for one in seen)]
        if is_the_apps and shared:
            self._note("mixed", column=name)
            return {"contains": shared, "ignore_case": True}
        if is_in_prompt:
            return plain(first)
        values = self._say.listed([self._words.value(value) for value in seen])
        self._note("alternatives", column=name, values=values)
        return {"one_of": seen}

    def _made_up(self, finding: Finding, column: str, by_take: Mapping[int, Scalar]) -> Fields:
        name = f"{finding.table}.{column}"
        if is_stamp(column):
            self._profile.ignore_columns.add(name)
            self._note("stamp", column=name)
            return FREE
        if any(is_blank(value) for value in by_take.values()):
            self._note("takes_differ", column=name)
            return FREE
        if near := self._timing.time_match(by_take):
            self._note("moving_time", column=name)
            return near
        self._note("made_by_the_app", column=name)
        return set_match(row.get(column) for row in self._rows_of(finding.table))

    def _change(self, finding: Finding) -> str:
        return finding.in_words(self._takes, self._words)

    def _note(self, key: str, **values: object) -> None:
        self._notes.append(self._say(f"note.{key}", **values))
