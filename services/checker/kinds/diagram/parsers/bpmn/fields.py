"""How each key of the looks is guarded. Most keys name a property of the schema."""

from functools import partial

from practonaut.services.checker.kinds.diagram.parsers.bpmn.schema import property_names
from practonaut.services.checker.kinds.diagram.rendering.painter import DRAWN_ONLY, LAYER, Field

_RESHAPING = ("shape", "event")
# The app copies these to a step of another shape only if that shape has them, or not at all.
_OF_ONE_SHAPE = (
    *("calledElement", "implementation", "instantiate", "messageRef", "script", "scriptFormat"),
    *("startQuantity", "completionQuantity"),
    *("eventGatewayType", "gatewayDirection", "activationCondition"),
    *("parallelMultiple", "dataInputs", "dataOutputs", "inputSet", "outputSet"),
    *("renderings", "extensions", "diagram_extensions"),
)


_setting = partial(Field, is_setting=True)


def _any(value: object) -> bool:
    return True


def _same_or_gone(before: object, after: object) -> bool:
    return after in (before, None)


def _is_black(colour: str) -> bool:
    return colour in ("black", "#000", "#000000")


def _flaw(sentence: str = "") -> Field:
    """The start may have it. It may be mended, and nothing may come to have it."""
    return Field(borrows=False, keeps=_same_or_gone, sentence=sentence)


FIELDS = {
    **dict.fromkeys(property_names(), _setting()),
    **dict.fromkeys(_OF_ONE_SHAPE, _setting(resets_with=_RESHAPING)),
    LAYER: DRAWN_ONLY,
    # From where the app would put the label: x, y and the width that it wraps at.
    "label_box": DRAWN_ONLY,
    "stroke": Field(allows=_is_black),
    "fill": Field(),
    "label_ink": Field(allows=_is_black, resets_with=_RESHAPING, of_label=True),
    "no_cross": Field(allows=_any, resets_with=("shape",)),
    "event": _setting(asked_by="event", borrows=False, resets_with=("shape",)),
    # Such as a timer's duration, or the message that it waits for.
    "event_details": _setting(resets_with=_RESHAPING),
    "condition": _setting(asked_by="condition", borrows=False),
    "default": _setting(asked_by="is_default", borrows=False),
    # Such as its language.
    "condition_details": _setting(resets_with=("condition",)),
    "is_informal": _setting(asked_by="condition"),
    "has_empty_condition": _setting(borrows=False, resets_with=("condition", "is_default")),
    # The app drops or rewrites these when it saves, so they may go, but not change.
    "dropped": Field(keeps=_same_or_gone),
    "other_diagrams": Field(borrows=False, keeps=_same_or_gone),
    "inner_ends": Field(keeps=_same_or_gone),
    "foreign_default": _flaw(),
    # Of the document: the diagrams after the first, and the processes that only they show.
    "diagrams": Field(sentence="other_diagram"),
    # Only set where it is not the kind of flow that the app draws between those ends.
    "kind": Field(borrows=False, sentence="wrong_flow"),
    "is_unshown": _flaw("too_faint"),
    "is_misplaced": _flaw("misplaced"),
    "is_in_other_lanes": _flaw("in_other_lanes"),
    "label_has_no_size": _flaw("label_astray"),
    "padding": _flaw("padded"),
    # Of an activity that is smaller than the app makes any: its icon comes to lie on its label.
    "cramped_size": Field(keeps=_same_or_gone, sentence="too_small"),
    "is_distorted": _flaw("distorted"),
    "label_is_squeezed": _flaw("label_squeezed"),
}
