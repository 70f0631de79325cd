"""Guards every field that the board does not hold, whether the checker knows it or not."""

from collections.abc import Iterator
from hashlib import sha256

from practonaut.kinds.diagram.board.figures import UNDRAWN, Link, Looks, Node
from practonaut.services.checker.kinds.diagram.appearance import Field
from practonaut.services.checker.kinds.diagram.case import Case, kind_of
from practonaut.services.checker.kinds.diagram.guard.subjects import Subject
from practonaut.services.checker.kinds.diagram.scene import Fault, Scene

_LONGEST_NAME = 40
_LONGEST_VALUE = 24


def of_kept(subject: Subject, case: Case, *, is_turned_round: bool = False) -> Iterator[Fault]:
    """For something that was there at the start. A field keeps its value unless it is free."""
    before, now = subject.before, subject.now
    if before is None or before.looks == now.looks:
        return
    for key in sorted(before.looks.keys() | now.looks.keys()):
        field, old, new = case.painter.field(key), before.looks.get(key), now.looks.get(key)
        if field.per_end and is_turned_round and isinstance(old, tuple):
            old = old[::-1]
        if field.keeps(old, new) or (field.of_label and not now.label):
            continue
        if not subject.free.isdisjoint(field.follows) or (field.of_label and not before.label):
            yield from _of_chosen(subject, key, case)
        elif new is not None or subject.free.isdisjoint(field.resets_with):
            yield from _unless_granted(subject, key, field, "changed_field")


def of_new(subject: Subject, case: Case) -> Iterator[Fault]:
    for key in sorted(subject.now.looks):
        field = case.painter.field(key)
        if not field.keeps(None, subject.now.looks[key]):
            yield from _of_chosen(subject, key, case)


def of_document(scene: Scene) -> Iterator[Fault]:
    case = scene.case
    before, now = (looks.get(UNDRAWN, {}) for looks in (case.looks, scene.looks))
    for key in sorted(before.keys() | now.keys()):
        field, aspect = case.painter.field(key), f"undrawn:{key}"
        is_free = case.guard.undrawn_is_free or not case.free_for_all.isdisjoint(
            ("undrawn", aspect)
        )
        if not (is_free or field.keeps(before.get(key), now.get(key))):
            sentence = "canvas" if key == "canvas" else field.sentence or "undrawn"
            values = {"found": _canvas(now), "wanted": _canvas(before)}
            yield Fault("bystander_changed", sentence, values, aspect)


def _of_chosen(subject: Subject, key: str, case: Case) -> Iterator[Fault]:
    """For a field that the answer was free to set."""
    field, value = case.painter.field(key), subject.now.looks.get(key)
    if field.is_setting and "looks" in subject.free:
        return
    if not (value is None or field.allows(value) or _is_borrowed(subject.now, key, case)):
        yield from _unless_granted(subject, key, field, "odd_field")


def _is_borrowed(now: Node | Link, key: str, case: Case) -> bool:
    return case.painter.field(key).borrows and (kind_of(now), key, now.looks[key]) in case.used


def _unless_granted(subject: Subject, key: str, field: Field, sentence: str) -> Iterator[Fault]:
    aspect = f"looks:{key}={_spelt(subject.now.looks.get(key))}"
    if subject.free.isdisjoint((aspect, f"looks:{key}", field.asked_by)):
        kind = "bystander_changed" if sentence == "changed_field" else "wrong_style"
        name = key.replace("_.", "_").strip(".")[:_LONGEST_NAME]
        yield subject.fault(kind, field.sentence or sentence, aspect, field=name)


def _spelt(value: object) -> str:
    """As a goal names one value of a field."""
    text = "" if value is None else f"{value:g}" if isinstance(value, float) else str(value)
    if len(text) <= _LONGEST_VALUE and text.isprintable():
        return text
    return sha256(text.encode(errors="replace")).hexdigest()[:_LONGEST_VALUE]


def _canvas(looks: Looks) -> str:
    return str(looks.get("canvas", "#ffffff"))[:_LONGEST_NAME]
