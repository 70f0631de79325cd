"""Finds the numbers that an app gives out in turn. A record that is made again gets the next."""

import re
from collections.abc import Sequence

from practonaut.kinds.web.authoring.edits import RowLink
from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.noise import is_bookkeeping
from practonaut.kinds.web.authoring.takes import Take, holds
from practonaut.kinds.web.goals.dates import date_in
from practonaut.kinds.web.goals.serials import Serial, serial_in
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import table_of

REFERENCE = re.compile(
    r"((invoice|order|ticket|issue|case|booking|receipt|customer|member|serial|ref|reference)_?)?"
    r"(ref|reference|number|num|no|nr|code)|iid|seq|sequence_?(id|number)|identifier|url|path",
    re.IGNORECASE,
)
SEQUENCE = re.compile(r"seq|counter|next|last_?(n|id|value)|numbering", re.IGNORECASE)


class Numbering:
    def __init__(self, findings: Sequence[Finding], take: Take, prompt: str) -> None:
        self._take = take
        self._prompt = prompt
        self._findings = {one.id: one for one in findings if 0 in one.values}
        saved = (value for one in self._findings.values() for value in one.values[0].values())
        plain = (value for value in saved if not isinstance(value, RowLink))
        stored = {text for value in plain for text in take.entered_in(value)}
        self._unstored = [text for text in take.entered if text not in stored]
        cells = {
            (one.id, column): serial
            for one in self._findings.values()
            for column, value in one.values[0].items()
            if isinstance(value, str | int)
            and not date_in(value)
            and (serial := serial_in(str(value)))
        }
        self._counters = {cell: one for cell, one in cells.items() if self._is_a_counter(*cell)}
        self._unchosen = {cell: one for cell, one in cells.items() if self._is_unchosen(*cell, one)}
        given = {cell: one for cell, one in self._unchosen.items() if self._is_next(*cell, one)}
        texts = [one.with_number(one.number) for one in given.values() if one.before]
        quoting = {
            cell: one
            for cell, one in self._unchosen.items()
            if any(f"{one.before}{one.digits}".endswith(text) for text in texts)
        }
        numbers = {one.number + ahead for one in given.values() for ahead in (0, 1)}
        counting = {cell: one for cell, one in self._counters.items() if one.number in numbers}
        self._serials = given | quoting | counting

    def match(self, finding: Finding, column: str) -> dict[str, str] | None:
        """From the take's lowest such number, since new rows may be made in any order."""
        serial = self._serials.get((finding.id, column))
        if serial is None:
            return None
        numbers = (
            other.number
            for (id, name), other in self._serials.items()
            if (self._findings[id].table, name) == (finding.table, column) and other.is_like(serial)
        )
        lowest = min(numbers) if finding.kind == "added" else serial.number
        return {"serial": serial.with_number(lowest)}

    def _is_a_counter(self, id: str, column: str) -> bool:
        finding = self._findings[id]
        value = finding.values[0][column]
        return (
            finding.kind == "changed"
            and SEQUENCE.search(f"{finding.row} {column}") is not None
            and str(value).isdecimal()
            and (str(value) not in self._take.entered or self._came_with_a_record(finding))
        )

    def _came_with_a_record(self, counter: Finding) -> bool:
        """Then a typed number is the counter's only by chance."""
        records = [one for one in self._findings.values() if not is_bookkeeping(one.table)]
        new = {one.row for one in records if one.kind == "added"}
        saves = [save for save in self._take.saves or [self._take.changes] if counter.row in save]
        return all(new.intersection(save) for save in saves)

    def _is_unchosen(self, id: str, column: str, serial: Serial) -> bool:
        """A value of a new row that was neither entered, clicked nor named by the prompt."""
        text = serial.with_number(serial.number)
        finding = self._findings[id]
        by_take = (serial_in(str(values.get(column))) for values in finding.values.values())
        clicked = (str(move.params.get("ref", "")) for move in self._take.moves_up_to(finding.row))
        # An app may store a typed 5 as "A-0005", and then no column holds the text as typed.
        typed = [*self._take.entered_in(text), *self._unstored]
        return (
            finding.kind == "added"
            and all(one and one.is_like(serial) for one in by_take)
            and not any(holds(one, text) for one in (self._prompt, *clicked))
            and not any(re.search(rf"(?<!\d)0*{serial.number}(?!\d)", one) for one in typed)
        )

    def _is_next(self, id: str, column: str, serial: Serial) -> bool:
        finding = self._findings[id]
        is_padded = len(serial.digits) > 2 and serial.digits.startswith("0")
        if not (is_padded or serial.before.endswith("#") or REFERENCE.fullmatch(column)):
            return False
        text = serial.with_number(serial.number)
        rows = self._take.start.rows
        is_text = not text.isdecimal()
        if is_text and any(text in row.values() for row in rows.values()):
            return False
        values = (row.get(column) for at, row in rows.items() if table_of(at) == finding.table)
        earlier = (serial_in(text_of(value)) for value in values)
        used = {one.number for one in earlier if one and one.is_like(serial)}
        if serial.number in used:
            return False
        added = sum(one.table == finding.table for one in self._findings.values())
        counted = {one.number - ahead for one in self._counters.values() for ahead in (0, 1)}
        is_in_turn = 0 < serial.number - max(used, default=0) <= added and bool(used or is_padded)
        return is_in_turn or serial.number in counted or serial.number in self._new_ids(finding)

    def _new_ids(self, finding: Finding) -> set[object]:
        """Its own, and those of the new rows that it links to."""
        links = (one for one in finding.values[0].values() if isinstance(one, RowLink))
        rows = [finding, *(self._findings.get(one.id) for one in links if one.is_new)]
        return {
            self._take.end.rows[row.row].get(column)
            for row in filter(None, rows)
            for column in self._take.start.table(row.table).generated
        }
