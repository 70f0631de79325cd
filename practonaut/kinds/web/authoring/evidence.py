"""What the takes show about an app's tables, worked out once for a proposal."""

from collections.abc import Sequence

from practonaut.base.catalogue import Catalogue
from practonaut.kinds.contract.authoring import Choices
from practonaut.kinds.web.authoring.app_facts import AppFacts
from practonaut.kinds.web.authoring.counters import (
    is_for_locking,
    raised_by,
    save_counters,
    unproven_counters,
    unwritten_counters,
)
from practonaut.kinds.web.authoring.deeds import Deeds
from practonaut.kinds.web.authoring.edits import RowLink
from practonaut.kinds.web.authoring.feeds import Feeds
from practonaut.kinds.web.authoring.histories import Histories
from practonaut.kinds.web.authoring.latest_times import latest_times, times_of_change
from practonaut.kinds.web.authoring.ledgers import ledgers_in, unwritten_ledgers
from practonaut.kinds.web.authoring.leeway import LeewayRules
from practonaut.kinds.web.authoring.linking_times import linking_times
from practonaut.kinds.web.authoring.logins import LoginTraces
from practonaut.kinds.web.authoring.logs import log_rows
from practonaut.kinds.web.authoring.merging import Finding, findings_of, linked_by
from practonaut.kinds.web.authoring.numbering import Numbering
from practonaut.kinds.web.authoring.old_and_new import OldAndNew
from practonaut.kinds.web.authoring.picking import RowPicker
from practonaut.kinds.web.authoring.slips import slips_of
from practonaut.kinds.web.authoring.stamps import is_last_editor
from practonaut.kinds.web.authoring.subjects import Subjects
from practonaut.kinds.web.authoring.takes import Take
from practonaut.kinds.web.authoring.timing import Timing
from practonaut.kinds.web.authoring.uploads import Uploads
from practonaut.kinds.web.authoring.versions import version_tables
from practonaut.kinds.web.authoring.view_counts import view_counts
from practonaut.kinds.web.goals.outputs import is_sent
from practonaut.kinds.web.goals.wording import Wording
from practonaut.kinds.web.rows.model import Row, table_of


class Evidence:
    def __init__(
        self,
        takes: Sequence[Take],
        choices: Choices,
        say: Catalogue,
        replay: Take | None,
        facts: AppFacts,
    ) -> None:
        self.takes = takes
        self.replay = len(takes) - 1 if replay else None
        self.start = takes[0].start
        self.rows_by_table: dict[str, list[Row]] = {}
        for id, row in self.start.rows.items():
            self.rows_by_table.setdefault(table_of(id), []).append(row)
        self._used_columns = {name: set().union(*rows) for name, rows in self.rows_by_table.items()}
        self.prompt = choices.prompt
        self.say = say
        self.words = Wording(self.start, choices.language)
        self.leeway = LeewayRules(choices.leeway)
        self.subjects = Subjects(self.start)
        self.each = RowPicker(self.start, choices.each, choices.unless)
        slips = [slips_of(take, choices.prompt) for take in takes]
        found = findings_of(takes)
        self.slips = [one for one in found if one.row in slips[next(iter(one.values))]]
        self.findings = [one for one in found if one not in self.slips]
        self.version_tables = version_tables(self.findings, takes)
        self.login = LoginTraces(facts.login)
        logged = log_rows(self.findings, takes, choices.prompt)
        of_the_job = [one for one in self.findings if not self.login.explains(one)]
        self.deeds = Deeds(of_the_job, logged, takes[0], choices.prompt)
        sent = {one.id for one in self.findings if is_sent(one.table)}
        self.log_rows = logged - self.deeds.ids - sent
        self.declared_columns = facts.columns
        self.ignored_writes = facts.ignored_writes
        content = [one for one in self.findings if one.table not in self.version_tables]
        counters = save_counters(content, takes, choices.prompt)
        self.raised = raised_by(facts.saved_again, takes[0]) if facts.saved_again else set()
        self.unproven = {
            (table, column)
            for table, column in unproven_counters(content, counters) - self.raised
            if not is_for_locking(table, column, takes[0], facts.columns.get(table, ()))
        }
        self.counters = counters - self.unproven
        self.feeds = Feeds(content, takes, self.columns_of)
        content = [one for one in content if one.table not in self.feeds.tables]
        self.linked = linked_by(content)
        self.histories = Histories(content, takes, self.columns_of)
        content = [one for one in content if one.id not in self.log_rows]
        content = [one for one in content if not self.histories.explains(one)]
        self.ledgers = ledgers_in(content, takes)
        self.ledgers |= unwritten_ledgers(self.findings, self.start, self.columns_of)
        self.content = [one for one in content if one.table not in self.ledgers]
        self.old_and_new = OldAndNew(self.content, takes, self.columns_of, choices.prompt)
        self.free_times = latest_times(self.content, takes[0]) | linking_times(
            self.content, takes, self.columns_of, facts.now_by_default
        )
        tables = {*self.rows_by_table, *(one.table for one in self.content)}
        self.view_counts = view_counts(tables, self.columns_of, self.content, takes[0])
        columns = {table: self.columns_of(table) for table in self.rows_by_table}
        self.unwritten_counters = unwritten_counters(self.findings, takes, self.prompt, columns)
        self.times_of_change = times_of_change(self.content, takes[0], self.subjects)
        self.uploads = Uploads(self.content, takes)
        self.linked |= self.uploads.tied
        self.timing = Timing(takes, choices.prompt)
        self.numbering = Numbering(self.content, takes[0], choices.prompt)

    def columns_of(self, table: str) -> set[str]:
        """A row leaves out what is null, so a column that no row uses is known by its table."""
        declared = self.declared_columns.get(table, ())
        read = {one for one in declared if not self.start.profile.ignores_column(table, one)}
        facts = self.start.table(table)
        counters = (column for other, column in self.counters if other == table)
        used = self._used_columns.get(table, ())
        return read.union(facts.links, counters, used) - set(facts.generated)

    def is_history(self, finding: Finding) -> bool:
        """Whether it only tells of a change to a record."""
        is_explained = self.histories.explains(finding) or self.old_and_new.explains(finding)
        return is_explained or finding.table in self.ledgers

    def rows_of(self, table: str) -> list[Row]:
        return self.rows_by_table.get(table, [])

    def is_chosen_editor(self, finding: Finding, column: str) -> bool:
        if not is_last_editor(column):
            return False
        value = finding.values.get(0, {}).get(column)
        if not isinstance(value, RowLink):
            return bool(finding.surely_entered_in(self.takes, column))
        names = self.start.rows.get(value.id, {}).values()
        moves = self.takes[0].moves
        return any(move.params["option"] in names for move in moves if "option" in move.params)
