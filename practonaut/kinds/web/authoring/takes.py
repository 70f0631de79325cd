"""One recording of the job: what was done, what was typed, and which rows it changed."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC
from functools import cached_property

import orjson
from pydantic import JsonValue

from practonaut.base.mentions import mentions
from practonaut.history.parts import PartChanges, changes_of
from practonaut.kinds.web.apps.registry import App
from practonaut.kinds.web.authoring.reference import moves_of
from practonaut.kinds.web.goals.date_forms import readings_of
from practonaut.kinds.web.goals.resolving import start_in
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.live.login_trial import login_trial
from practonaut.kinds.web.live.preparing import start_of
from practonaut.kinds.web.rows.model import Row, Scalar, Snapshot, row_from_json
from practonaut.v1.history_pb2 import Entry
from practonaut.v1.host_pb2 import Record
from practonaut.worlds.formats import Move

# The parameters of actions that hold what a person entered.
_ENTERED = ("text", "option", "name")
# Long enough to be no chance.
LONG_WORD = re.compile(r"[^\W\d_]{3,}")
_MILLISECONDS = 1000
_PART_OF_A_DATE = re.compile(r"\d\d?")
# Buttons that lead to a job, or that save a form in which nothing may have changed.
_ON_THE_WAY = re.compile(
    r"(search|find|filter|sort|apply|go|edit|new|add|open|show|view|preview|details|next|previous"
    r"|back|continue|cancel|close|refresh|save|update|(log|sign) ?(in|out)"
    r"|suchen?|filtern|bearbeiten|neue?[rs]?|öffnen|anzeigen|vorschau|weiter|zurück|abbrechen"
    r"|schließen|speichern|a[nb]melden)\b(?!.*(\b[au]nd\b|&))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Effect:
    """What one action wrote, at once or a little later."""

    move: Move
    rows: frozenset[str]
    # In seconds since 1970.
    time: float

    @property
    def label(self) -> str:
        return label_of(self.move)

    @property
    def role(self) -> str:
        ref = self.move.params.get("ref")
        return str(ref.get("role", "")) if isinstance(ref, dict) else ""

    @property
    def is_a_press(self) -> bool:
        return self.move.name == "click" and self.role in ("button", "menuitem")

    @property
    def is_on_the_way(self) -> bool:
        """Whether it only looks around, so that another route may do without it."""
        return not self.is_a_press or _ON_THE_WAY.match(self.label) is not None


@dataclass(frozen=True)
class Take:
    session: str
    start: Snapshot
    # Each row that is not as it was at the start, or None for one that is gone.
    changes: Mapping[str, Row | None]
    moves: Sequence[Move] = ()
    answer: JsonValue = None
    # When it was recorded, in seconds since 1970.
    time: float = 0
    # The ids of the rows that each step wrote.
    saves: Sequence[Collection[str]] = ()
    effects: Sequence[Effect] = ()
    # What the page's fields held when a step wrote to a log. Only a replay looks at that.
    in_fields: Collection[str] = ()
    # The labels of the page's text fields when a step saved. Likewise.
    text_fields: Collection[str] = ()

    @classmethod
    def of(cls, record: Record) -> "Take":
        """What came before the session's last reset is no part of it."""
        start = start_in(record.world.document)
        entries = record.history.entries
        texts = {id: text for entry in entries for id, text in changes_of(entry.patch).items()}
        since = max((entry.revision for entry in entries if entry.reset), default=0)
        steps = [entry.web for entry in entries if entry.revision > since]
        answers = [step.answer for step in steps if step.answer]
        return cls(
            session=record.info.id,
            start=start,
            changes=_changed_rows(start, texts),
            moves=moves_of(steps),
            answer=orjson.loads(answers[-1]) if answers else None,
            time=entries[-1].time / _MILLISECONDS if entries else 0,
            saves=[set(changes_of(one.patch)) for one in entries if one.revision > since],
            effects=_effects_of(one for one in entries if one.revision > since),
        )

    @classmethod
    def of_login(cls, app: App) -> "Take":
        """One that only logs in again."""
        start = start_in(start_of(app))
        trial = login_trial(app)
        return cls("", start, _changed_rows(start, trial.changes), time=trial.time)

    @property
    def times(self) -> list[float]:
        """When it saved."""
        return [*(one.time for one in self.effects), self.time]

    @cached_property
    def end(self) -> Snapshot:
        rows = {**self.start.rows, **self.changes}
        return replace(self.start, rows={id: row for id, row in rows.items() if row is not None})

    @cached_property
    def entered(self) -> list[str]:
        """Each line that was typed, and each option that was chosen."""
        return list(dict.fromkeys(line for move in self.moves for line in _entered_by(move)))

    def moves_up_to(self, row: str) -> Sequence[Move]:
        """Up to the one that made it. A later one that names its number did not choose that."""
        first = next((one.move for one in self.effects if row in one.rows), None)
        return (
            self.moves[: self.moves.index(first) + 1]
            if first and first in self.moves
            else self.moves
        )

    def fields_given(self, line: str) -> int:
        """Into how many different fields a line was entered."""
        return len(
            {str(move.params.get("ref")) for move in self.moves if line in _entered_by(move)}
        )

    def entered_in(self, value: Scalar) -> list[str]:
        """Those that a value holds. A typed 18 is in a date or a time only by chance."""
        texts = [text for text in self.entered if holds(text_of(value), text)]
        if texts and readings_of(value, UTC):
            return [text for text in texts if not _PART_OF_A_DATE.fullmatch(text)]
        return texts


def _effects_of(entries: Iterable[Entry]) -> list[Effect]:
    effects: list[Effect] = []
    move = None
    for entry in entries:
        moves = [one for one in moves_of([entry.web]) if one.name != "wait"]
        move = moves[-1] if moves else move
        if move and (rows := frozenset(changes_of(entry.patch))):
            if effects and effects[-1].move is move:
                rows |= effects.pop().rows
            effects.append(Effect(move, rows, entry.time / _MILLISECONDS))
    return effects


def _changed_rows(start: Snapshot, texts: PartChanges) -> dict[str, Row | None]:
    rows = {id: None if text is None else row_from_json(text) for id, text in texts.items()}
    return {id: row for id, row in rows.items() if row != start.rows.get(id)}


def _entered_by(move: Move) -> list[str]:
    given = (move.params.get(name) for name in _ENTERED)
    texts = (text for one in given for text in (one if isinstance(one, list) else [one]))
    lines = (line.strip() for text in texts if text for line in text.splitlines())
    return list(filter(None, lines))


def label_of(move: Move) -> str:
    """Of the element that it used."""
    ref = move.params.get("ref", "")
    return str(ref.get("name", "") if isinstance(ref, dict) else ref)


def holds(text: str, part: str) -> bool:
    """As whole words, in any case. No text holds an empty part."""
    return bool(part.strip()) and mentions(text, part, ignore_case=True)
