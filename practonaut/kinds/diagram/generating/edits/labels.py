"""Edits that change a text."""

from dataclasses import replace

from practonaut.kinds.diagram.board.graph import Node
from practonaut.kinds.diagram.generating.choosing import Chooser
from practonaut.kinds.diagram.generating.edits.edit import Edit, ends_of, name_of
from practonaut.kinds.diagram.generating.facts import about, between
from practonaut.kinds.diagram.generating.names import (
    ARROW_LABELS,
    NEW_LABELS,
    SUFFIXES,
    is_quotable,
)
from practonaut.kinds.diagram.generating.selections import by_label
from practonaut.kinds.diagram.generating.survey import Survey


def rename_step(choose: Chooser) -> Edit:
    survey = choose.survey
    label = choose.unused(NEW_LABELS)

    def suits(step: Node) -> bool:
        # A blank shape in Excalidraw is often part of an icon, which a text nearby names.
        return bool(step.label or survey.family(step)) and _has_room(survey, step, label)

    selection = choose.steps(suits, single=True)
    [step] = selection.members
    edit = Edit("rename" if step.label else "name", step=selection, label=label)
    edit.claims(label)
    _relabel(edit, step, label)
    return edit


def add_suffix(choose: Chooser) -> Edit:
    survey = choose.survey
    suffix = choose.unused(SUFFIXES)

    def suits(step: Node) -> bool:
        # An agent may or may not keep a line break, so there must be room without it.
        return is_quotable(step.label) and _has_room(survey, step, f"{step.label} {suffix}")

    selection = choose.steps(suits)
    edit = Edit("add_suffix", steps=selection, suffix=suffix)
    for step in selection.members:
        _relabel(edit, step, f"{step.label} {suffix}")
    return edit


def label_arrows(choose: Chooser) -> Edit:
    selection = choose.arrows(lambda edge: True)
    label = choose.unused(ARROW_LABELS)
    has_label = any(edge.label for edge in selection.members)
    edit = Edit("relabel_arrows" if has_label else "label_arrows", these=selection, label=label)
    for edge in selection.members:
        edit.writes([between(edge.ends)])
        edit.ask("connected", label=label, **ends_of(edge))
        edit.do("label_arrow", id=name_of(edge), label=label)
    return edit


def rename_frame(choose: Chooser) -> Edit:
    survey = choose.survey
    frames = (frame for frame in survey.frames if not frame.locked)
    frame = choose.one_of([one for one in frames if survey.names.is_distinct(one.label)])
    name = choose.unused(NEW_LABELS)
    edit = Edit(
        "rename_lane" if frame.frame else "rename_frame", frame=by_label([frame]), name=name
    )
    edit.claims(name)
    edit.writes(about("label", [frame]))
    edit.ask("frame_named", frame=name_of(frame), name=name)
    edit.do("rename_frame", id=name_of(frame), name=name)
    return edit


def _has_room(survey: Survey, step: Node, label: str) -> bool:
    """A shape wraps its label. A free text grows sideways, and must meet nothing new there."""
    text = step.caption or step
    if text.shape != "text" or not text.label:
        return True
    lines = str(getattr(survey.items[text.id], "label", "")).splitlines()
    growth = text.rect.width * (len(label) / max(map(len, lines)) - 1)
    if growth <= 0:
        return True
    # Which way it grows depends on its alignment.
    rect = text.rect._replace(left=text.rect.left - growth, right=text.rect.right + growth)
    if step.caption:
        return step.rect.holds(rect)
    return all(other is step for other in survey.lying_on(replace(text, rect=rect)))


def _relabel(edit: Edit, step: Node, label: str) -> None:
    edit.writes(about("label", [step]))
    edit.ask("labelled", step=name_of(step), label=label)
    edit.do("rename_step", id=name_of(step.caption or step), label=label)
