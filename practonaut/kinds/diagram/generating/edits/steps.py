"""Edits that add or delete steps."""

from collections.abc import Callable, Sequence
from typing import Any

from practonaut.kinds.diagram.board.graph import Edge, Node
from practonaut.kinds.diagram.generating.choosing import Chooser
from practonaut.kinds.diagram.generating.edits.edit import Edit, name_of
from practonaut.kinds.diagram.generating.edits.styles import SHAPES
from practonaut.kinds.diagram.generating.edits.suitability import (
    can_be_joined,
    can_be_source,
    can_be_target,
    can_lead,
    is_box,
)
from practonaut.kinds.diagram.generating.facts import MEMBERSHIP, about
from practonaut.kinds.diagram.generating.names import NEW_LABELS
from practonaut.kinds.diagram.generating.selections import Selection
from practonaut.kinds.diagram.generating.survey import Survey
from practonaut.kinds.diagram.generating.wording import Phrase


def add_successor(choose: Chooser) -> Edit:
    selection = _neighbour_of_new_step(choose, can_be_source)
    [source] = selection.members
    edit, new = _with_new_step(choose, "add_successor", source, step=selection)
    edit.shares(about("arrows", [source]))
    edit.connect_names(name_of(source), new)
    return edit


def add_predecessor(choose: Chooser) -> Edit:
    selection = _neighbour_of_new_step(choose, can_be_target)
    [target] = selection.members
    edit, new = _with_new_step(choose, "add_predecessor", target, step=selection)
    edit.shares(about("arrows", [target]))
    edit.connect_names(new, name_of(target))
    return edit


def insert_step(choose: Chooser) -> Edit:
    survey = choose.survey

    def suits(edge: Edge) -> bool:
        source, target = survey.steps[edge.source], survey.steps[edge.target]
        is_plain = survey.is_blank(edge) and can_lead(survey, source, target)
        return is_plain and _has_room_nearby(survey, source)

    selection = choose.arrows(suits, single=True)
    [edge] = selection.members
    source, target = survey.steps[edge.source], survey.steps[edge.target]
    edit, new = _with_new_step(choose, "insert", source, this=selection)
    edit.disconnect(edge)
    edit.connect_names(name_of(source), new)
    edit.connect_names(new, name_of(target))
    return edit


def delete_steps(choose: Chooser) -> Edit:
    survey = choose.survey
    selection = choose.steps(lambda step: _can_go(survey, step))
    has_arrows = any(_arrows_of(survey, step) for step in selection.members)
    edit = Edit("delete_with_arrows" if has_arrows else "delete", steps=selection)
    _delete(edit, survey, selection.members)
    return edit


def bypass_step(choose: Chooser) -> Edit:
    """Deletes a step that has one arrow in and one out, and joins its neighbours."""
    survey = choose.survey

    def neighbours(step: Node) -> tuple[Node, Node]:
        [entry], [leaving] = survey.entries(step), survey.exits(step)
        return survey.steps[entry.source], survey.steps[leaving.target]

    def suits(step: Node) -> bool:
        return (
            _can_go(survey, step)
            and len(survey.entries(step)) == len(survey.exits(step)) == 1
            and all(map(survey.is_blank, _arrows_of(survey, step)))
            and can_be_joined(survey, *neighbours(step))
        )

    selection = choose.steps(suits, single=True)
    [step] = selection.members
    edit = Edit("bypass", step=selection)
    edit.reads(about("presence", neighbours(step)))
    _delete(edit, survey, [step])
    edit.connect(*neighbours(step))
    return edit


def _neighbour_of_new_step(
    choose: Chooser, suits: Callable[[Survey, Node], bool]
) -> Selection[Node]:
    survey = choose.survey
    return choose.steps(
        lambda step: suits(survey, step) and _has_room_nearby(survey, step), single=True
    )


def _with_new_step(
    choose: Chooser, key: str, neighbour: Node, **values: Selection[Any]
) -> tuple[Edit, str]:
    """An edit that so far adds a step, and the name of that step. The host chooses its place."""
    survey = choose.survey
    label = choose.unused(NEW_LABELS)
    shape = choose.one_of(SHAPES["task" if survey.traits.holders else ""])
    edit = Edit(key, new=Phrase(f"new_{shape}", {"label": label}), label=label, **values)
    edit.claims(label)
    # Nobody would ask for the same thing twice, with two labels.
    edit.writes([(key, neighbour.id)])
    edit.shares([MEMBERSHIP])
    edit.ask("exists", label=label, shape=shape)
    frame = {"frame": f"#{neighbour.frame}"} if neighbour.frame else {}
    edit.do("add_step", label=label, shape=shape, **frame)
    return edit, label


def _has_room_nearby(survey: Survey, step: Node) -> bool:
    """In BPMN, a sub-process is rarely large enough, and among pools a new step must be in one."""
    if not survey.traits.holders:
        return True
    return bool(step.frame) or not (step.attached_to or survey.frames)


def _can_go(survey: Survey, step: Node) -> bool:
    """Whether it is clear what goes with it: all its arrows, and no text or other shape."""
    return (
        is_box(survey, step)
        and not step.caption
        and survey.has_plain_arrows(step)
        and all(edge.id in survey.editable_arrows for edge in _arrows_of(survey, step))
    )


def _arrows_of(survey: Survey, step: Node) -> list[Edge]:
    return [*survey.entries(step), *survey.exits(step)]


def _delete(edit: Edit, survey: Survey, steps: Sequence[Node]) -> None:
    edit.writes(about("presence", steps) | about("arrows", steps))
    edges = {edge.id: edge for step in steps for edge in _arrows_of(survey, step)}
    for edge in edges.values():
        edit.rewires(edge.source, edge.target)
        if not survey.traits.arrows_need_both_ends:
            edit.ask("absent", arrow=name_of(edge))
            edit.do("disconnect", id=name_of(edge))
    for step in steps:
        edit.ask("absent", step=name_of(step))
        edit.do("delete_step", id=name_of(step))
