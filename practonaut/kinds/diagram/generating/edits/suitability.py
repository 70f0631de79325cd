"""Which steps an arrow may be drawn from and to, so that the drawing still makes sense."""

from practonaut.kinds.diagram.board.graph import Node
from practonaut.kinds.diagram.generating.survey import Survey

# In BPMN, a flow may leave and enter these, and every task.
_GATEWAYS = ("exclusive_gateway", "parallel_gateway", "inclusive_gateway")
_SOURCES = (*_GATEWAYS, "start_event")
_TARGETS = (*_GATEWAYS, "end_event")


def is_box(survey: Survey, step: Node) -> bool:
    """A shape of Excalidraw's that nothing lies on, or a task in BPMN."""
    return step.id in survey.bare and survey.family(step) in ("", "task")


def can_be_source(survey: Survey, step: Node) -> bool:
    return is_box(survey, step) or step.shape in _SOURCES


def can_be_target(survey: Survey, step: Node) -> bool:
    return is_box(survey, step) or step.shape in _TARGETS


def can_lead(survey: Survey, source: Node, target: Node) -> bool:
    return (
        source is not target
        and can_be_source(survey, source)
        and can_be_target(survey, target)
        and survey.scope(source) == survey.scope(target)
    )


def can_be_joined(survey: Survey, source: Node, target: Node) -> bool:
    return can_lead(survey, source, target) and not survey.seem_joined(source, target)
