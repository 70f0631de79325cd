"""Edits that only a BPMN model has."""

from practonaut.kinds.diagram.authoring.propose.details import branching_of
from practonaut.kinds.diagram.board.graph import Edge
from practonaut.kinds.diagram.generating.choosing import Chooser
from practonaut.kinds.diagram.generating.edits.edit import Edit, ends_of, name_of
from practonaut.kinds.diagram.generating.edits.suitability import is_box
from practonaut.kinds.diagram.generating.facts import MEMBERSHIP, about, between
from practonaut.kinds.diagram.generating.names import NEW_LABELS
from practonaut.kinds.diagram.generating.selections import by_label
from practonaut.kinds.diagram.generating.survey import Survey
from practonaut.kinds.diagram.generating.wording import Phrase

_EVENTS = ("timer", "message", "error", "signal")
_DECIDING = ("exclusive_gateway", "inclusive_gateway")
_EXPRESSIONS = ("${urgent}", "${!complete}", "${amount > 500}", "${attempts < 3}", "${score >= 80}")


def add_boundary_event(choose: Chooser) -> Edit:
    selection = choose.steps(lambda step: is_box(choose.survey, step), single=True)
    [task] = selection.members
    label = choose.unused(NEW_LABELS)
    event = choose.one_of(_EVENTS)
    edit = Edit("add_boundary_event", step=selection, event=Phrase(event), label=label)
    edit.claims(label)
    # The flows of an event on its border could be counted as the task's own.
    edit.shares(about("arrows", [task]))
    edit.writes(about("frame", [task]))
    edit.ask("exists", label=label, shape="boundary_event")
    edit.ask("styled", step=label, event=event)
    edit.ask("attached", step=label, holder=name_of(task))
    edit.do("add_step", label=label, shape="boundary_event", event=event, attached_to=name_of(task))
    return edit


def set_condition(choose: Chooser) -> Edit:
    selection = choose.arrows(lambda edge: _is_plain_branch(choose.survey, edge), single=True)
    [flow] = selection.members
    condition = choose.one_of(_EXPRESSIONS)
    edit = Edit("set_condition", this=selection, condition=condition)
    edit.writes([between(flow.ends)])
    edit.ask("connected", condition=condition, **ends_of(flow))
    edit.do("set_condition", id=name_of(flow), condition=condition)
    return edit


def set_default(choose: Chooser) -> Edit:
    survey = choose.survey
    defaults = (one for one in survey.items.values() if getattr(one, "is_default", False))
    decided = {getattr(flow, "source", "") for flow in defaults}
    selection = choose.arrows(
        lambda edge: _is_plain_branch(survey, edge) and edge.source not in decided, single=True
    )
    [flow] = selection.members
    edit = Edit("set_default", this=selection)
    edit.writes([between(flow.ends), ("default", flow.source)])
    edit.ask("connected", is_default=True, **ends_of(flow))
    edit.do("set_default", id=ends_of(flow)["source"], flow=name_of(flow))
    return edit


def move_to_lane(choose: Chooser) -> Edit:
    survey = choose.survey
    divided = {frame.frame for frame in survey.frames}
    lanes = [frame for frame in survey.frames if frame.frame and frame.id not in divided]
    lane = choose.one_of([one for one in lanes if survey.names.is_distinct(one.label)])
    selection = choose.steps(
        lambda step: (
            is_box(survey, step)
            and survey.has_plain_arrows(step)
            and step.frame != lane.id
            and survey.scope(step) == survey.scope(lane)
        ),
        single=True,
    )
    [task] = selection.members
    edit = Edit("move_to_lane", step=selection, lane=by_label([lane]))
    edit.writes(about("frame", [task]))
    edit.shares([MEMBERSHIP])
    edit.ask("in_frame", steps=[name_of(task)], frame=name_of(lane))
    edit.do("set_frame", id=name_of(task), frame=name_of(lane))
    return edit


def _is_plain_branch(survey: Survey, flow: Edge) -> bool:
    """Whether it is one of several ways out of a decision, with no condition or role as yet."""
    source = survey.steps[flow.source]
    is_branch = source.shape in _DECIDING and len(survey.exits(source)) > 1
    return is_branch and not branching_of(survey.items, flow)
