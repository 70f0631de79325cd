"""Finds a button of the job that leaves nothing which a goal could ask for."""

from collections.abc import Sequence

from practonaut.kinds.web.authoring.deeds import is_asked_output, names_in
from practonaut.kinds.web.authoring.merging import Finding
from practonaut.kinds.web.authoring.stamps import is_stamp_of_saving
from practonaut.kinds.web.authoring.takes import Effect, Take, holds


def unseen_button(findings: Sequence[Finding], take: Take, prompt: str) -> tuple[str, str] | None:
    """Its label, and the ignored table or the stamp that it writes.

    A button that writes nothing may only open a dialog, so that alone shows nothing.
    """
    stamps = {
        one.row: f"{one.table}.{one.columns[0]}"
        for one in findings
        if one.kind == "changed" and all(map(is_stamp_of_saving, one.columns))
    }
    saved = names_in(findings)
    for press in (Effect(move, frozenset(), take.time) for move in take.moves):
        if press.is_on_the_way or not press.label.strip():
            continue
        rows = {id for one in take.effects if one.label == press.label for id in one.rows}
        if not rows <= stamps.keys():
            continue
        for table in take.start.profile.ignore_tables:
            if all(is_asked_output(table, text, saved) for text in (prompt, press.label)):
                return press.label, table
        if rows and holds(prompt, press.label.split()[0]):
            return press.label, stamps[min(rows)]
    return None
