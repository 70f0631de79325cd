"""Writes a reading as text, whole or as what changed since the view before."""

import re
from collections import Counter
from collections.abc import Iterator

from practonaut.kinds.web.browser.reading import Control, Reading
from practonaut.kinds.web.browser.words import say
from practonaut.kinds.web.page_text import REF, quoted, unquoted

_OPTIONS_SHOWN = 30
_START_CHARACTERS = 30
_GONE_LINES = 8
_GONE_CHARACTERS = 60
_SHOWN_REF = re.compile(rf"\[{REF.pattern}\]")


def lines_of(reading: Reading, origin: str) -> list[str]:
    lines = [say("page.title", title=unquoted(reading.title))] if reading.title else []
    for line in reading.lines:
        pieces = (
            unquoted(piece) if isinstance(piece, str) else _written(piece, origin)
            for piece in line.pieces
        )
        lines.append("  " * line.depth + " ".join(pieces))
    return lines


def listed(options: list[str]) -> str:
    shown = ", ".join(map(quoted, options[:_OPTIONS_SHOWN]))
    more = len(options) - _OPTIONS_SHOWN
    return shown + say("page.more_options", count=more) if more > 0 else shown


def _written(control: Control, origin: str) -> str:
    text = str(control)
    is_outside = control.href and not control.href.startswith(f"{origin}/")
    if states := [*control.states, "outside"] if is_outside else control.states:
        text += f" ({', '.join(states)})"
    if control.value:
        text += f" = {quoted(control.value)}"
    if control.options:
        text += f" options: {listed(control.options)}"
    return text


def changes(before: list[str], after: list[str], *, is_same_page: bool) -> list[str]:
    """`after`, with each run of lines that `before` has too folded into one line."""
    if before == after:
        return [say("page.nothing_changed")]
    lines = []
    for run, is_known in _runs(before, after):
        first = _start_of(run[0], _START_CHARACTERS)
        folded = say("page.unchanged", count=len(run), first=first)
        is_shorter = len(folded) < sum(map(len, run))
        lines += [folded] if is_known and len(run) > 1 and is_shorter else run
    if is_same_page and (gone := _gone(before, after)):
        lines.append(say("page.gone", lines="; ".join(gone)))
    return lines


def _runs(before: list[str], after: list[str]) -> Iterator[tuple[list[str], bool]]:
    """Cuts `after` into runs that are in `before` in the same order, and lines that are new."""
    first_places = {line: place for place, line in reversed(list(enumerate(before)))}
    start = 0
    expected = 0
    while start < len(after):
        follows_on = before[expected : expected + 1] == [after[start]]
        place = expected if follows_on else first_places.get(after[start])
        length = 1
        if place is None:
            # Most often it is a changed line, in the place of the old one.
            expected += 1
        else:
            most = min(len(after) - start, len(before) - place)
            while length < most and after[start + length] == before[place + length]:
                length += 1
            expected = place + length
        yield after[start : start + length], place is not None
        start += length


def _gone(before: list[str], after: list[str]) -> list[str]:
    """The starts of the lines that went, unless their controls are still there on another."""
    refs = set(_SHOWN_REF.findall("\n".join(after)))
    gone = []
    for line in (Counter(before) - Counter(after)).elements():
        own = _SHOWN_REF.findall(line)
        if not own or not refs.issuperset(own):
            gone.append(_start_of(line, _GONE_CHARACTERS))
    if len(gone) > _GONE_LINES:
        return [*gone[:_GONE_LINES], say("page.more_lines", count=len(gone) - _GONE_LINES)]
    return gone


def _start_of(line: str, characters: int) -> str:
    """Without refs, which would offer controls that may have gone."""
    text = re.sub(rf"\\?{_SHOWN_REF.pattern} ?", "", line).strip()
    return text if len(text) <= characters else text[:characters] + "…"
