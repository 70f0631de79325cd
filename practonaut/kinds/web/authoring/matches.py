"""What a goal asks of each value of a row: just that value, any value, or something between."""

from collections.abc import Iterable, Mapping
from typing import Any

from practonaut.base.mentions import mentions
from practonaut.kinds.web.authoring.advice import Advice
from practonaut.kinds.web.authoring.composed import is_composed, quoting_match, steady_match
from practonaut.kinds.web.authoring.derived import is_slug
from practonaut.kinds.web.authoring.edits import RowLink, Value
from practonaut.kinds.web.authoring.evidence import Evidence
from practonaut.kinds.web.authoring.hidden_texts import password_in, text_hidden_in
from practonaut.kinds.web.authoring.leeway import FILLED, FREE
from practonaut.kinds.web.authoring.merging import Finding, is_same
from practonaut.kinds.web.authoring.moments import moment_match
from practonaut.kinds.web.authoring.noise import is_current_time
from practonaut.kinds.web.authoring.stamps import (
    is_last_editor,
    is_stamp,
    is_stamp_of_creating,
    is_stamp_of_saving,
    set_match,
)
from practonaut.kinds.web.authoring.subjects import plain
from practonaut.kinds.web.authoring.takes import holds
from practonaut.kinds.web.authoring.timing import UNTOLD
from practonaut.kinds.web.goals.values import is_blank, text_of
from practonaut.kinds.web.rows.model import Scalar

Fields = dict[str, Any]


class Matches:
    def __init__(self, known: Evidence, advice: Advice) -> None:
        self._known = known
        self._advice = advice
        # Values that no match is known to be right for, by the problem and the column.
        self.problems: dict[tuple[str, str], Scalar] = {}

    def of(self, finding: Finding, columns: Iterable[str] = ()) -> Fields:
        """`columns` are by default those that the finding changed."""
        values = {column: self._match(finding, column) for column in columns or finding.columns}
        counts = self._known.counters | self._known.view_counts
        # The author may free a field that they left alone, and another route may save once more.
        for column in sorted(self._known.columns_of(finding.table) - values.keys()):
            if freed := self._known.leeway.freed(finding, column):
                values[column] = freed
            elif is_stamp_of_saving(column) or (finding.table, column) in counts:
                values[column] = FREE
        return values

    def _match(self, finding: Finding, column: str) -> Any:
        if freed := self._known.leeway.freed(finding, column):
            return freed
        cell = finding.table, column
        if cell in self._known.counters | self._known.free_times | self._known.view_counts:
            note = "counter" if cell in self._known.counters else "stamp"
            self._advice.note(note, column=f"{finding.table}.{column}")
            return FREE
        if of_a_file := self._known.uploads.match(finding, column):
            return of_a_file
        if is_last_editor(column) and not self._known.is_chosen_editor(finding, column):
            self._advice.note("editor", column=f"{finding.table}.{column}")
            return FREE
        if self._known.login.changes(finding, column) and not finding.surely_entered_in(
            self._known.takes, column
        ):
            return FREE
        untouched = (
            self._known.start.rows[finding.row].get(column) if finding.kind == "changed" else None
        )
        by_take = {n: values.get(column, untouched) for n, values in finding.values.items()}
        seen: list[Value] = []
        for value in by_take.values():
            if not any(is_same(value, earlier) for earlier in seen):
                seen.append(value)
        scalars = [value for value in seen if not isinstance(value, RowLink)]
        if len(scalars) < len(seen):
            return self._link(finding, column, seen)
        if loosened := self._known.leeway.loosened(finding, column, scalars):
            return loosened
        take = self._known.takes[next(iter(by_take))]
        if password := password_in(scalars[0], take, self._known.prompt):
            return {"password": password}
        is_the_apps = self._known.replay in by_take and not is_same(
            by_take.get(0), by_take[self._known.replay or 0]
        )
        if serial := self._known.numbering.match(finding, column):
            self._advice.note("serial", column=f"{finding.table}.{column}")
            return serial
        unlinked = {n: value for n, value in by_take.items() if not isinstance(value, RowLink)}
        return self._date(finding, column, unlinked) or self._scalar(
            finding, column, scalars, unlinked, is_the_apps=is_the_apps
        )

    def _date(self, finding: Finding, column: str, by_take: Mapping[int, Scalar]) -> Any:
        match = self._known.timing.date_match(by_take, finding.row, column)
        if match is not UNTOLD and not isinstance(match, dict):
            return match
        if is_stamp(column) and not finding.entered(self._known.takes, column):
            return None
        if match is UNTOLD:
            self.problems["untold_date", f"{finding.table}.{column}"] = next(iter(by_take.values()))
            return None
        self._advice.note("moving_date", column=f"{finding.table}.{column}")
        return match

    def _link(self, finding: Finding, column: str, seen: list[Value]) -> Any:
        link = seen[0]
        if len(seen) > 1 or not isinstance(link, RowLink):
            self._advice.note("takes_differ", column=f"{finding.table}.{column}")
            return FREE
        if link.guessed:
            target = f"{link.guessed.table}.{link.guessed.column}"
            self._advice.profile.links[f"{finding.table}.{column}"] = target
        return f"@{link.id}" if link.is_new else self._known.subjects.link_to(link.id)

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
        entered = finding.entered(self._known.takes, column)
        now = self._known.takes[0].time
        # A typed number, such as 1, may happen to be part of a date.
        is_a_time = all(is_current_time(value, now) for value in seen if value is not None)
        is_a_time = is_a_time and any(seen) and not any(text_of(v) in entered for v in seen)
        is_in_prompt = holds(self._known.prompt, text_of(first))
        if (is_a_time and not is_in_prompt) or (is_the_apps and not entered):
            return self._made_up(finding, column, by_take)
        is_spelt_out = mentions(self._known.prompt, text_of(first))
        if not is_spelt_out and is_slug(finding, column, self._known.takes[0]):
            self._advice.note("slug", column=name)
            return FILLED
        if not is_in_prompt and is_composed(
            finding, column, self._known.content, self._known.takes[0]
        ):
            known = self._known
            if finding.id in known.deeds.ids:
                # Its words are all that tells one mail from another.
                return steady_match(seen, known.content, known.takes[0], known.prompt)
            self._advice.note("composed", column=name)
            return quoting_match(seen, known.content, known.takes[0], known.prompt)
        if len(seen) == 1 or (is_in_prompt and not entered):
            return plain(first)
        if not entered:
            self._advice.note("takes_differ", column=name)
            return FREE
        shared = [text for text in entered if all(holds(text_of(one), text) for one in seen)]
        if is_the_apps and shared:
            self._advice.note("mixed", column=name)
            return {"contains": shared, "ignore_case": True}
        if is_in_prompt:
            return plain(first)
        values = self._known.say.listed([self._known.words.value(value) for value in seen])
        self._advice.note("alternatives", column=name, values=values)
        return {"one_of": seen}

    def _made_up(self, finding: Finding, column: str, by_take: Mapping[int, Scalar]) -> Fields:
        name = f"{finding.table}.{column}"
        if is_stamp(column):
            # It may be all that shows that a row of the start was deleted and made again.
            if is_stamp_of_saving(column):
                self._advice.profile.ignore_columns.add(f"*.{column}")
            elif not is_stamp_of_creating(column):
                self._advice.profile.ignore_columns.add(name)
            self._advice.note("stamp", column=name)
            return FREE
        if any(is_blank(value) for value in by_take.values()):
            self._advice.note("takes_differ", column=name)
            return FREE
        takes, prompt = self._known.takes, self._known.prompt
        if near := moment_match(by_take, finding.row, takes, prompt):
            self._advice.note("moving_time", column=name)
            return near
        number, value = next(iter(by_take.items()))
        if text := text_hidden_in(column, value, takes[number], prompt):
            self.problems["hidden_text", name] = text
        self._advice.note("made_by_the_app", column=name)
        return set_match(row.get(column) for row in self._known.rows_of(finding.table))
