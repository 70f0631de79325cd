"""Proposes a goal from the takes: what all of them did is asked for, and the rest is allowed.

Text that somebody entered is never freed unasked, because the job is most likely about it.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from practonaut.base.catalogue import Catalogue
from practonaut.base.errors import BadInput
from practonaut.kinds.contract.authoring import Choices
from practonaut.kinds.web.authoring.advice import Advice
from practonaut.kinds.web.authoring.app_facts import AppFacts
from practonaut.kinds.web.authoring.counters import changed_columns
from practonaut.kinds.web.authoring.evidence import Evidence
from practonaut.kinds.web.authoring.idle_counters import idle_counters
from practonaut.kinds.web.authoring.leeway import FILLED, FREE
from practonaut.kinds.web.authoring.lookups import lookups_in
from practonaut.kinds.web.authoring.matches import Fields, Matches
from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.noise import OF_EVERY_SAVE, ProfileEntries, is_bookkeeping
from practonaut.kinds.web.authoring.ordering import is_order_asked, require_order, runs_of
from practonaut.kinds.web.authoring.positions import rank_match, renumberings
from practonaut.kinds.web.authoring.quantities import split_columns
from practonaut.kinds.web.authoring.renewals import as_changed, is_incidental, may_hold_at_start
from practonaut.kinds.web.authoring.renumbering import steady_keys
from practonaut.kinds.web.authoring.running_values import free_order
from practonaut.kinds.web.authoring.stamps import is_stamp_of_saving
from practonaut.kinds.web.authoring.takes import Take
from practonaut.kinds.web.authoring.unseen import unseen_button
from practonaut.kinds.web.goals.dates import clock_in, date_in
from practonaut.kinds.web.goals.language import WILDCARD
from practonaut.kinds.web.goals.outputs import is_sent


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
    # Why it must not become a task as it is. A review still shows it, so that it can be loosened.
    problem: str = ""


def propose(
    takes: Sequence[Take],
    choices: Choices,
    say: Catalogue,
    replay: Take | None,
    facts: AppFacts,
) -> Proposal:
    """`replay` is the first take's actions, played again. What differs there is the app's own."""
    known = Evidence([*takes, replay] if replay else takes, choices, say, replay, facts)
    return _Proposer(known).proposal()


class _Proposer:
    def __init__(self, known: Evidence) -> None:
        self._known = known
        self._advice = Advice(known.say)
        self._matches = Matches(known, self._advice)
        self._ranked: set[tuple[str, str]] = set()

    def proposal(self) -> Proposal:
        if keys := steady_keys(self._known.takes[0]):
            table, column = min(keys.items())
            entry = f"keys = {{ {json.dumps(table)} = [{json.dumps(column)}] }}"
            raise NoTask(self._known.say("problem.renumbered", table=table, entry=entry))
        # Only the replay shows which names the app makes up.
        if self._known.replay and (files := self._known.uploads.untold()):
            raise NoTask(
                self._known.say("problem.untold_files", files=self._known.say.listed(files))
            )
        conditions = []
        allow = []
        removals = []
        picked = []
        self._note_slips()
        for finding in self._known.findings:
            if self._known.login.explains(finding):
                continue
            if finding.table in self._known.feeds.tables:
                # So that the author may name it as optional all the same.
                self._known.leeway.is_optional(finding)
                self._advice.profile.ignore_tables.add(finding.table)
                self._advice.note("feed", table=finding.table)
                continue
            if self._known.is_history(finding) and not self._known.leeway.is_optional(finding):
                self._advice.note("history", table=finding.table)
            elif not self._is_asked(finding):
                allow.append(self._allowance(finding))
            elif self._known.each.where_for(finding):
                picked.append(finding)
            elif finding.kind == "removed":
                removals.append(finding)
            else:
                asked, allowed = self._asked_and_allowed(finding)
                conditions += asked
                allow += allowed
        self._settle_order(conditions)
        conditions += self._removals(removals)
        if self._known.each.is_given:
            conditions.insert(0, self._about_each(picked))
        allow += self._known.feeds.allowances() + self._known.deeds.allowances()
        allow += self._known.histories.allowances() + self._known.old_and_new.allowances()
        free = sorted({*self._known.ledgers, *self._unwritten_logs()})
        allow += [{"added": table, "values": {WILDCARD: FREE}} for table in free]
        idle = self._idle_saves()
        allow = [one for one in allow if not any(_covers(wide, one) for wide in idle)]
        allow += self._unused_lookups() + idle + list(idle_counters(self._known))
        allow += renumberings(self._known.content, self._known.takes[0])
        allow += self._known.login.allowances(self._known.start, conditions)
        self._known.leeway.require_all_used(self._known.say)
        distinct = [
            one for at, one in enumerate(allow) if "at_most" in one or one not in allow[:at]
        ]
        for table, column in sorted(self._known.unproven - self._ranked):
            self._advice.note("unproven_counter", column=f"{table}.{column}")
        notes = list(dict.fromkeys(self._advice.notes))
        problem = " ".join(
            self._known.say(f"problem.{key}", column=column, value=self._known.words.value(one))
            for (key, column), one in self._matches.problems.items()
        )
        problem = problem or (self._unseen_part() if conditions else "")
        return Proposal(
            conditions, distinct, notes, self._advice.profile, bool(self._known.unproven), problem
        )

    def _settle_order(self, conditions: Sequence[Fields]) -> None:
        """Of the new rows of each table. It counts just if the prompt asks for one."""
        known, take = self._known, self._known.takes[0]
        by_id = {one["id"]: one for one in conditions if "added" in one}
        asked = [one for one in known.findings if one.id in by_id]
        for rows in runs_of(asked, take):
            if not is_order_asked(rows, take, known.prompt):
                if any(table == rows[0].table for table, _ in self._ranked):
                    self._advice.note("any_order", table=rows[0].table)
                if not free_order(rows, by_id, take):
                    self._matches.problems["many_totals", rows[0].table] = None
            elif not require_order(rows, by_id, take):
                self._matches.problems["untold_order", rows[0].table] = None

    def _unseen_part(self) -> str:
        known = self._known
        found = unseen_button(known.findings, known.takes[0], known.prompt, known.ignored_writes)
        if not found:
            return ""
        key, button, place = found
        return known.say(f"problem.{key}", button=button, place=place)

    def _unwritten_logs(self) -> list[str]:
        """The logs of every save, which a run writes to if it saves where no take did."""
        start = self._known.start
        unwritten = start.tables.keys() - {one.table for one in self._known.findings}
        logs = (one for one in unwritten if is_bookkeeping(one) and OF_EVERY_SAVE.search(one))
        return [one for one in logs if not start.profile.ignores_table(one)]

    def _note_slips(self) -> None:
        for finding in self._known.slips:
            # So that the author may name it as optional all the same.
            self._known.leeway.is_optional(finding)
            self._advice.note("slip", table=finding.table)

    def _idle_saves(self) -> list[Fields]:
        """Any row that is saved gets its stamps, its last editor and a counter that was raised."""
        raised = self._known.raised | changed_columns(self._known.findings)
        counters = (self._known.counters & raised) | self._known.view_counts
        self._advice.profile.ignore_columns.update(
            f"{table}.{column}" for table, column in counters
        )
        by_saving = counters | self._known.unwritten_counters
        by_saving |= self._known.free_times | self._known.times_of_change
        records = (one for one in self._known.content if not self._known.old_and_new.explains(one))
        allow = []
        for table in sorted({*(one.table for one in records), *self._known.rows_by_table}):
            stamps = self._stamps_in(table)
            own = sorted(column for other, column in by_saving if other == table)
            if own or (stamps and self._holds_more_than(table, stamps)):
                allow.append({"changed": table, "values": dict.fromkeys([*own, *stamps], FREE)})
        return allow

    def _stamps_in(self, table: str) -> list[str]:
        """Of saving. An editor or a date that somebody gives is content."""
        findings = [one for one in self._known.findings if one.table == table]
        columns = self._known.columns_of(table).union(*(one.columns for one in findings))
        return [
            column
            for column in sorted(filter(is_stamp_of_saving, columns))
            if not any(self._known.is_chosen_editor(one, column) for one in findings)
            and not self._may_be_a_given_date(table, column, findings)
            and column not in self._known.start.table(table).key
        ]

    def _may_be_a_given_date(self, table: str, column: str, findings: Sequence[Finding]) -> bool:
        """Such as the `change_date` of an oil filter. Only a take shows that the app sets a day."""
        if setting := [one for one in findings if column in one.columns]:
            return any(one.surely_entered_in(self._known.takes, column) for one in setting)
        values = (row.get(column) for row in self._known.rows_of(table))
        return any(date_in(value) and not clock_in(value) for value in values)

    def _holds_more_than(self, table: str, stamps: Sequence[str]) -> bool:
        """The checker refuses a guard that lets all of a row's values be overwritten."""
        facts = self._known.start.table(table)
        others = {*stamps, *facts.key, *facts.generated, *facts.links}
        return any(row.keys() - others for row in self._known.rows_of(table))

    def _unused_lookups(self) -> list[Fields]:
        allow = []
        for lookup in lookups_in(self._known.content, self._known.takes, self._known.prompt):
            self._advice.note("lookup", table=lookup.table)
            values = self._matches.of(lookup.example) if lookup.example else {}
            values |= dict.fromkeys(lookup.made_up, FREE) | {lookup.label: FILLED}
            allow.append({"added": lookup.table, "values": values, "unused": True})
        return allow

    def _asked_and_allowed(self, finding: Finding) -> tuple[list[Fields], list[Fields]]:
        values = self._matches.of(finding)
        values |= self._ranks(finding, values)
        if finding.kind == "added":
            if self._is_sent_unasked(finding):
                self._advice.note("sent", table=finding.table)
            more = {"or_more": True} if self._may_be_repeated(finding) else {}
            condition = {"id": finding.id, **self._fields(finding, values), **more}
            return [condition | self._split(finding, values)], []
        renewed = self._renewed(finding, values)
        optional = {c: values[c] for c in renewed if is_incidental(finding, c, self._known.takes)}
        asked = {
            column: as_changed(match) if column in renewed else match
            for column, match in values.items()
            if column not in optional
        }
        if all(match == FREE for match in asked.values()):
            return [], [self._fields(finding, values)]
        condition = {"id": finding.id, **self._fields(finding, asked)}
        return [condition], [self._fields(finding, optional)] if optional else []

    def _may_be_repeated(self, finding: Finding) -> bool:
        """A second such row would pass for one of those that its log is allowed."""
        known = self._known
        if finding.id in known.deeds.ids:
            return known.deeds.is_unmarked(finding)
        return any(one.table == finding.table for one in known.findings if one.id in known.log_rows)

    def _split(self, finding: Finding, values: Fields) -> Fields:
        known = self._known
        columns = split_columns(finding, known.content, known.takes[0], known.prompt)
        is_exact = all(isinstance(values.get(column), int | float) for column in columns)
        return {"split": columns} if columns and is_exact else {}

    def _is_sent_unasked(self, finding: Finding) -> bool:
        """Beside a save, and with no text of its own. A message that is the job must be checked."""
        records = [one for one in self._known.content if not is_sent(one.table)]
        takes = self._known.takes
        kept = {text for one in records for text in one.surely_entered(takes)}
        return (
            is_sent(finding.table)
            and finding.id not in self._known.deeds.ids
            and set(finding.surely_entered(takes)) <= kept
            and any(
                finding.row in save and one.row in save
                for save in takes[0].saves or [takes[0].changes]
                for one in records
            )
        )

    def _renewed(self, finding: Finding, values: Fields) -> list[str]:
        """The changed columns whose matches alone would not show that they have changed."""
        row = self._known.start.rows[finding.row]
        return [c for c in finding.columns if may_hold_at_start(values[c], row.get(c))]

    def _ranks(self, finding: Finding, values: Fields) -> Fields:
        ranks = {}
        for column in (column for column, match in values.items() if isinstance(match, int)):
            if rank := rank_match(finding, column, self._known.takes[0], self._known.prompt):
                self._advice.note("rank", column=f"{finding.table}.{column}")
                self._ranked.add((finding.table, column))
                ranks[column] = rank
        return ranks

    def _is_asked(self, finding: Finding) -> bool:
        if self._known.leeway.is_optional(finding):
            return False
        if self._is_bookkeeping(finding):
            if finding.table not in self._known.deeds.tables:
                self._advice.profile.ignore_tables.add(finding.table)
            self._advice.note("bookkeeping", table=finding.table)
            return False
        lacking = [n for n in range(len(self._known.takes)) if n not in finding.values]
        if not lacking:
            return True
        if lacking == [self._known.replay]:
            raise NoTask(self._known.say("problem.not_replayed", change=self._change(finding)))
        session = self._known.takes[next(iter(finding.values))].session
        if finding.has_entered_text(self._known.takes):
            key = "problem.entered_once"
            raise NoTask(
                self._known.say(key, session=session, change=self._change(finding), id=finding.id)
            )
        if rival := self._other_edit_of(finding):
            changes = {"first": self._change(finding), "other": self._change(rival)}
            raise NoTask(self._known.say("problem.takes_clash", **changes))
        self._advice.note("only_one_take", session=session, change=self._change(finding))
        return False

    def _other_edit_of(self, finding: Finding) -> Finding | None:
        """If one take changes a row and another removes it, allowing both would ask for nothing."""
        others = (one for one in self._known.content if one.row == finding.row)
        return next((o for o in others if {o.kind, finding.kind} == {"changed", "removed"}), None)

    def _is_bookkeeping(self, finding: Finding) -> bool:
        return finding.table in self._known.version_tables or finding.id in self._known.log_rows

    def _allowance(self, finding: Finding) -> Fields:
        if finding.kind == "removed":
            return self._fields(finding, {})
        if self._is_bookkeeping(finding):
            if finding.kind == "changed":
                return {"changed": finding.table, "values": dict.fromkeys(finding.columns, FREE)}
            return self._fields(finding, self._known.deeds.beside(finding.table))
        fields = self._fields(finding, self._matches.of(finding))
        return fields | {"at_most": 1} if finding.kind == "added" else fields

    def _fields(self, finding: Finding, values: Fields) -> Fields:
        if finding.kind == "added":
            name = {"as": f"@{finding.id}"} if finding.id in self._known.linked else {}
            return {"added": finding.table, **name, "values": values}
        subject, where = self._known.subjects.of(finding.row)
        fields = {finding.kind: subject, "where": where, "values": values}
        return {key: value for key, value in fields.items() if value}

    def _about_each(self, findings: Sequence[Finding]) -> Fields:
        """One condition for all the rows that the author has picked by their values."""
        if not findings:
            raise NoTask(self._known.say("problem.each_fits_nothing"))
        first = findings[0]
        if missed := self._known.each.rows_like(first) - {one.row for one in findings}:
            raise NoTask(self._known.say("problem.each_missed", row=min(missed)))
        columns = dict.fromkeys(column for one in findings for column in one.columns)
        outcomes = [(one.kind, one.table, self._matches.of(one, columns)) for one in findings]
        for one, outcome in zip(findings, outcomes, strict=True):
            if outcome != outcomes[0]:
                changes = {"first": self._change(first), "other": self._change(one)}
                raise NoTask(self._known.say("problem.each_differs", **changes))
        where = self._known.each.where_for(first)
        fields = {"id": first.id, first.kind: first.table, "where": where, "each": True}
        if first.kind == "changed":
            values = self._matches.of(first, columns)
            # A row that had the right value already need not change.
            for column in columns:
                if all(column in one.columns for one in findings) and any(
                    column in self._renewed(one, values) for one in findings
                ):
                    values[column] = as_changed(values[column])
            fields["values"] = values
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
            for column in self._known.start.table(finding.table).links:
                if self._known.subjects.target_of(finding.row, column) not in gone:
                    continue
                rows = self._known.subjects.sharing(finding.row, column)
                if len(rows) > 1 and set(rows) <= gone - covered:
                    where = {column: self._known.subjects.value_of(finding.row, column)}
                    fields = {"removed": finding.table, "where": where, "each": True}
                    covered.update(rows)
                    break
            covered.add(finding.row)
            conditions.append({"id": finding.id, **fields})
        return conditions

    def _change(self, finding: Finding) -> str:
        return finding.in_words(self._known.takes, self._known.words)


def _covers(wide: Fields, narrow: Fields) -> bool:
    """`wide` frees columns in every row of a table, so naming one row beside it adds nothing."""
    columns = narrow.get("values", {}).keys()
    is_alike = narrow.get("changed") == wide["changed"]
    return is_alike and bool(columns) and columns <= wide["values"].keys()
