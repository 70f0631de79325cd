"""Guards every field that the board does not hold, whether the checker knows it or not."""

from collections.abc import Iterator
from hashlib import sha256

from practonaut.kinds.diagram.board.graph import UNDRAWN, Edge, Looks, Node
from practonaut.services.checker.kinds.diagram.guard.guarded_items import GuardedItem
from practonaut.services.checker.kinds.diagram.matching.candidate import Candidate
from practonaut.services.checker.kinds.diagram.matching.mistakes import RawMistake
from practonaut.services.checker.kinds.diagram.matching.rubric import Rubric, item_kind
from practonaut.services.checker.kinds.diagram.rendering.painter import Field

_LONGEST_NAME = 40
_LONGEST_VALUE = 24


def of_kept(
    guarded: GuardedItem, rubric: Rubric, *, is_turned_round: bool = False
) -> Iterator[RawMistake]:
    """For something that was there at the start. A field keeps its value unless it is free."""
    before = guarded.before
    now = guarded.now
    if before is None or before.looks == now.looks:
        return
    for key in sorted(before.looks.keys() | now.looks.keys()):
        field = rubric.painter.field(key)
        old = before.looks.get(key)
        new = now.looks.get(key)
        if field.per_end and is_turned_round and isinstance(old, tuple):
            old = old[::-1]
        if field.keeps(old, new) or (field.of_label and not now.label):
            continue
        if not guarded.free.isdisjoint(field.follows) or (field.of_label and not before.label):
            yield from _of_chosen(guarded, key, rubric)
        elif new is not None or guarded.free.isdisjoint(field.resets_with):
            yield from _unless_granted(guarded, key, field, "changed_field")


def of_new(guarded: GuardedItem, rubric: Rubric) -> Iterator[RawMistake]:
    for key in sorted(guarded.now.looks):
        field = rubric.painter.field(key)
        if not field.keeps(None, guarded.now.looks[key]):
            yield from _of_chosen(guarded, key, rubric)


def of_document(candidate: Candidate) -> Iterator[RawMistake]:
    rubric = candidate.rubric
    before, now = (looks.get(UNDRAWN, {}) for looks in (rubric.looks, candidate.looks))
    for key in sorted(before.keys() | now.keys()):
        field = rubric.painter.field(key)
        aspect = f"undrawn:{key}"
        is_free = rubric.guard.undrawn_is_free or not rubric.free_for_all.isdisjoint(
            ("undrawn", aspect)
        )
        if not (is_free or field.keeps(before.get(key), now.get(key))):
            sentence = "canvas" if key == "canvas" else field.sentence or "undrawn"
            values = {"found": _canvas(now), "wanted": _canvas(before)}
            yield RawMistake("bystander_changed", sentence, values, aspect)


def _of_chosen(guarded: GuardedItem, key: str, rubric: Rubric) -> Iterator[RawMistake]:
    """For a field that the answer was free to set."""
    field = rubric.painter.field(key)
    value = guarded.now.looks.get(key)
    if field.is_setting and "looks" in guarded.free:
        return
    if not (value is None or field.allows(value) or _is_borrowed(guarded.now, key, rubric)):
        yield from _unless_granted(guarded, key, field, "odd_field")


def _is_borrowed(now: Node | Edge, key: str, rubric: Rubric) -> bool:
    return (
        rubric.painter.field(key).borrows and (item_kind(now), key, now.looks[key]) in rubric.used
    )


def _unless_granted(
    guarded: GuardedItem, key: str, field: Field, sentence: str
) -> Iterator[RawMistake]:
    aspect = f"looks:{key}={_spelt(guarded.now.looks.get(key))}"
    if guarded.free.isdisjoint((aspect, f"looks:{key}", field.asked_by)):
        kind = "bystander_changed" if sentence == "changed_field" else "wrong_style"
        name = key.replace("_.", "_").strip(".")[:_LONGEST_NAME]
        yield guarded.mistake(kind, field.sentence or sentence, aspect, field=name)


def _spelt(value: object) -> str:
    """As a goal names one value of a field."""
    text = "" if value is None else f"{value:g}" if isinstance(value, float) else str(value)
    if len(text) <= _LONGEST_VALUE and text.isprintable():
        return text
    return sha256(text.encode(errors="replace")).hexdigest()[:_LONGEST_VALUE]


def _canvas(looks: Looks) -> str:
    return str(looks.get("canvas", "#ffffff"))[:_LONGEST_NAME]
