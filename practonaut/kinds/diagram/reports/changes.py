"""Says what an entry of a history did to the board, whichever interface it came through."""

from collections.abc import Iterator
from typing import Any

from practonaut.kinds.diagram.board.colours import Palette
from practonaut.kinds.diagram.board.items import Item, each
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.kinds.diagram.goals.catalogue import catalogue_for
from practonaut.kinds.diagram.reports.names import NamedBoard, label_of
from practonaut.kinds.diagram.reports.words import say
from practonaut.report.pages.calls import Change
from practonaut.report.pages.words import quote
from practonaut.v1.board_pb2 import Arrow, Step
from practonaut.v1.history_pb2 import Entry

# A change to any other field is described by its old and its new value.
_WITH_OWN_SENTENCE = {
    "label",
    "name",
    "x",
    "y",
    "width",
    "height",
    "points",
    "source",
    "target",
    "groups",
}
_FRAME_FIELDS = ("frame", "parent")


def apply_entry(entry: Entry, board: NamedBoard, palette: Palette) -> list[Change]:
    """Applies the entry to the board, and gives its changes."""
    put = list(each(entry.diff.put))
    ids = [*entry.diff.removed, *(item.id for item in put)]
    old = {id: (board.items[id], board.name_of(id)) for id in ids if id in board.items}
    board.apply(entry.diff)
    sentences: list[tuple[Item, str]] = [
        (old[id][0], say("change.deleted", what=old[id][1]))
        for id in entry.diff.removed
        if id in old
    ]
    for item in put:
        if item.id not in old:
            sentences.append((item, _added(item, board)))
            continue
        before, name = old[item.id]
        texts = list(_differences(before, item, name, board, palette))
        # An arrow that only follows its step is not worth a line.
        if not texts and isinstance(item, Arrow) and old.keys().isdisjoint(_ends(item)):
            texts = [say("change.rerouted", what=name)]
        sentences += [(item, text) for text in texts]
    sentences.sort(key=lambda one: isinstance(one[0], Arrow))
    if not sentences:
        is_patched = entry.patch.put or entry.patch.removed
        has_effect = is_patched and not entry.HasField("action")
        return [Change(entry.revision, say("change.looks" if has_effect else "change.nothing"))]
    return [Change(entry.revision, text, item.id, _ends(item)) for item, text in sentences]


def _ends(item: Item) -> tuple[str, ...]:
    return (item.source, item.target) if isinstance(item, Arrow) else ()


def _added(item: Item, board: NamedBoard) -> str:
    name = board.name(item)
    if isinstance(item, Arrow):
        return say("change.drew", what=name)
    if isinstance(item, Step) and item.label:
        name = say("phrase.shaped", shape=catalogue_for("en").word(item.shape), name=name)
    return say("change.added", what=name)


def _differences(
    old: Item, new: Item, name: str, board: NamedBoard, palette: Palette
) -> Iterator[str]:
    if type(old) is not type(new) or _ends(old) != _ends(new):
        yield say("change.reconnected", what=name, now=board.name(new))
        return
    if label_of(old) != label_of(new):
        yield _relabelled(old, new, name)
    if not isinstance(new, Arrow):
        yield from _placement(old, new, name)
    for field in new.DESCRIPTOR.fields_by_name:
        before, after = getattr(old, field), getattr(new, field)
        if before == after:
            continue
        if field == "groups":
            yield say("change.grouped" if {*after} - {*before} else "change.ungrouped", what=name)
        elif field in _FRAME_FIELDS:
            key = "change.framed" if after else "change.unframed"
            yield say(key, what=name, frame=board.name_of(after or before))
        elif field == "attached_to":
            key = "change.attached" if after else "change.detached"
            yield say(key, what=name, holder=board.name_of(after or before))
        elif field not in _WITH_OWN_SENTENCE:
            yield say(
                "change.set",
                field=say.table("field").get(field, field),
                what=name,
                old=_value(field, before, palette),
                new=_value(field, after, palette),
            )


def _relabelled(old: Item, new: Item, name: str) -> str:
    if not label_of(new):
        return say("change.unlabelled", what=name)
    key = "change.renamed" if label_of(old) and not isinstance(old, Arrow) else "change.labelled"
    return say(key, what=name, label=quote(label_of(new)))


def _placement(old: Item, new: Item, name: str) -> Iterator[str]:
    """The app fits a step to its new label, and a resize may shift it. Neither is listed twice."""
    before = Rect.of(old)
    after = Rect.of(new)
    is_resized = _size(before) != _size(after)
    if is_resized and label_of(old) == label_of(new):
        yield say("change.resized", what=name, old=_size(before), new=_size(after))
    if before != after and not (is_resized and before.touches(after)):
        yield say("change.moved", what=name, offset=_offset(before, after))


def _size(rect: Rect) -> str:
    return say("phrase.size", width=round(rect.width), height=round(rect.height))


def _offset(before: Rect, after: Rect) -> str:
    parts = []
    if across := round(after.left - before.left):
        parts.append(say("phrase.right" if across > 0 else "phrase.left", distance=abs(across)))
    if down := round(after.top - before.top):
        parts.append(say("phrase.down" if down > 0 else "phrase.up", distance=abs(down)))
    return catalogue_for("en").listed(parts) or say("phrase.under_a_pixel")


def _value(field: str, value: Any, palette: Palette) -> str:
    if isinstance(value, bool):
        return say("phrase.yes" if value else "phrase.no")
    if isinstance(value, float):
        return f"{value:g}"
    if field in ("stroke", "fill"):
        return palette.name_of(value, field) or say("phrase.default")
    if not value:
        return say("phrase.none")
    return quote(value) if field == "condition" else catalogue_for("en").word(str(value))
