"""Edits that draw, delete or move arrows."""

from practonaut.kinds.diagram.board.graph import Edge, Node
from practonaut.kinds.diagram.generating.choosing import Chooser
from practonaut.kinds.diagram.generating.edits.edit import Edit, ends_of, name_of
from practonaut.kinds.diagram.generating.edits.suitability import (
    can_be_joined,
    can_be_source,
    can_be_target,
    can_lead,
)
from practonaut.kinds.diagram.generating.names import ARROW_LABELS
from practonaut.kinds.diagram.generating.selections import by_label

_SHARE_LABELLED = 0.3


def connect_to(choose: Chooser) -> Edit:
    """From one named step to each of a selection."""
    survey = choose.survey
    targets = choose.steps(lambda step: can_be_target(survey, step))
    source = choose.step_near(
        targets.members[0],
        lambda step: all(can_be_joined(survey, step, one) for one in targets.members),
    )
    label = _maybe_a_label(choose)
    key = "connect_labelled" if label else "connect"
    edit = Edit(key, source=by_label([source]), target=targets, **label)
    for target in targets.members:
        edit.connect(source, target, **label)
    return edit


def connect_from(choose: Chooser) -> Edit:
    """From each of a selection to one named step."""
    survey = choose.survey
    sources = choose.steps(lambda step: can_be_source(survey, step))
    target = choose.step_near(
        sources.members[0],
        lambda step: all(can_be_joined(survey, one, step) for one in sources.members),
    )
    edit = Edit("connect_from", source=sources, target=by_label([target]))
    for source in sources.members:
        edit.connect(source, target)
    return edit


def delete_arrows(choose: Chooser) -> Edit:
    selection = choose.arrows(lambda edge: True)
    edit = Edit("delete_arrows", these=selection)
    for edge in selection.members:
        edit.disconnect(edge)
    return edit


def reverse_arrows(choose: Chooser) -> Edit:
    survey = choose.survey

    def suits(edge: Edge) -> bool:
        source, target = survey.steps[edge.source], survey.steps[edge.target]
        return survey.is_blank(edge) and can_lead(survey, target, source)

    selection = choose.arrows(suits)
    edit = Edit("reverse", these=selection)
    for edge in selection.members:
        edit.disconnect(edge)
        edit.connect(survey.steps[edge.target], survey.steps[edge.source])
    return edit


def redirect_arrow(choose: Chooser) -> Edit:
    survey = choose.survey
    selection = choose.arrows(survey.is_blank, single=True)
    [edge] = selection.members
    source = survey.steps[edge.source]

    def suits(step: Node) -> bool:
        return can_be_joined(survey, source, step)

    target = choose.step_near(survey.steps[edge.target], suits)
    edit = Edit("redirect", this=selection, target=by_label([target]))
    edit.rewires(edge.source, edge.target)
    edit.rewires(edge.source, target.id)
    edit.ask("not_connected", **ends_of(edge))
    edit.ask("connected", source=name_of(source), target=name_of(target))
    edit.do("reconnect_end", id=name_of(edge), end="end", target=name_of(target))
    return edit


def _maybe_a_label(choose: Chooser) -> dict[str, str]:
    is_labelled = choose.chance.random() < _SHARE_LABELLED
    return {"label": choose.unused(ARROW_LABELS)} if is_labelled else {}
