"""Finds a button of the job that leaves nothing which a goal could ask for."""

from collections.abc import Collection, Mapping, Sequence

from practonaut.kinds.web.authoring.deeds import is_asked_output, names_in
from practonaut.kinds.web.authoring.merging import Finding, findings_of
from practonaut.kinds.web.authoring.stamps import is_stamp_of_saving
from practonaut.kinds.web.authoring.takes import LONG_WORD, Effect, Take, holds


def quiet_buttons(take: Take) -> dict[str, list[str]]:
    """The labels of those that change no row, or only stamps, with these stamps."""
    stamps = {
        one.row: f"{one.table}.{one.columns[0]}"
        for one in findings_of([take])
        if one.kind == "changed" and all(map(is_stamp_of_saving, one.columns))
    }
    quiet = {}
    for press in (Effect(move, frozenset(), take.time) for move in take.moves):
        rows = {id for one in take.effects if one.label == press.label for id in one.rows}
        if not press.is_on_the_way and press.label.strip() and rows <= stamps.keys():
            quiet[press.label] = [stamps[id] for id in sorted(rows)]
    return quiet


def unseen_button(
    findings: Sequence[Finding], take: Take, prompt: str, written: Mapping[str, Collection[str]]
) -> tuple[str, str, str] | None:
    """The key of its problem, its label, and the table or the stamp that it writes.

    A button that writes nothing may only open a dialog, so that alone shows nothing.
    """
    saved = names_in(findings)
    for label, stamps in quiet_buttons(take).items():
        is_spoken_of = any(holds(prompt, word) for word in LONG_WORD.findall(label))
        stamped = {stamp.rpartition(".")[0] for stamp in stamps}
        seen = sorted(set(written.get(label, ())) - stamped)
        # Only its name tells of a table that is behind a command or in the browser.
        named = (t for t in take.start.profile.ignore_tables if is_asked_output(t, label, saved))
        for table in (*seen, *named):
            if (is_spoken_of and table in seen) or is_asked_output(table, prompt, saved):
                return "ignored_button", label, table
        if stamps and holds(prompt, label.split()[0]):
            return "stamp_button", label, stamps[0]
    return None
