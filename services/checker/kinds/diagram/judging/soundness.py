"""Refuses a goal that asks for something senseless, before any board is judged by it."""

import math
from collections import Counter
from typing import Any

from practonaut.base.errors import BadInput
from practonaut.kinds.diagram.board.relations import SIDES
from practonaut.kinds.diagram.goals.accepting import OTHER
from practonaut.kinds.diagram.goals.resolving import ASPECTS, FOR_NEW, REST, kind_and_body
from practonaut.kinds.diagram.traits import event_kinds
from practonaut.v1.goal_pb2 import Goal
from practonaut.v1.traits_pb2 import Traits

_REQUIRED = ("step", "source", "target", "holder", "anchor", "side")
_NEEDING_TWO = (
    "grouped",
    "not_grouped",
    "aligned",
    "ordered",
    "evenly_spaced",
    "together",
    "apart",
)


def require_sound(goal: Goal, traits: Traits) -> None:
    if all(condition.stays for condition in goal.conditions):
        raise BadInput("The goal asks for no change. Give it a condition that must become true.")
    conditions = [*goal.conditions, *goal.guard.optional]
    for id, count in Counter([REST, "", *(one.id for one in conditions)]).items():
        if count > 1:
            raise BadInput(f'Each condition needs an id of its own, and "{id}" is not one.')
    for condition in conditions:
        if flaw := _flaw(*kind_and_body(condition), traits):
            raise BadInput(f'The condition "{condition.id}" {flaw}.')
    for aspect in (aspect for freedom in goal.guard.free for aspect in freedom.aspects):
        if aspect.removeprefix(FOR_NEW).partition(":")[0] not in ASPECTS:
            raise BadInput(f'The guard frees "{aspect}". The aspects are: {", ".join(ASPECTS)}.')


def _flaw(kind: str, body: Any, traits: Traits) -> str | None:
    given = {field.name: value for field, value in body.ListFields()}
    if kind == "absent":
        return None if len(given) == 1 else 'needs one of "step", "frame" and "arrow"'
    for field in body.DESCRIPTOR.fields:
        required = field.name in _REQUIRED or (kind, field.name) == ("follows_legend", "frame")
        if required and field.name not in given:
            return f'needs "{field.json_name}"'
    named = [given[name] for name in ("step", "source", "target", "anchor") if name in given]
    if "step" in given and len(set(named)) < len(named):
        return "names one step twice"
    if kind in _NEEDING_TWO and len(set(body.steps)) < 2:
        return "needs at least two steps"
    if given.keys() & {"event", "holder", "condition", "is_default"} and not event_kinds(traits):
        return "asks for something that only a BPMN model has"
    if "accept" in given and not (given.get("label") or (kind == "frame_named" and body.name)):
        return 'needs a text, if it is to "accept" others'
    if "accept" in given and not all(part.strip() for part in body.accept.contains):
        return 'has an empty text in "contains"'
    colours = [colour.name for colour in traits.palette]
    choices = {
        "axis": ["row", "column"],
        "side": list(SIDES),
        "heads": ["end", "both", "none"],
        "shape": [shape.name for shape in traits.shapes],
        "event": event_kinds(traits),
        "stroke": colours,
        "fill": colours,
    }
    for name, value in given.items():
        if isinstance(value, float) and not (math.isfinite(value) and value >= 0):
            return f'needs a number of 0 or more as "{name}"'
        is_hex = name in ("stroke", "fill") and value.startswith("#")
        is_other = kind == "styled" and name != "event" and value == OTHER
        if name in choices and value not in choices[name] and not (is_hex or is_other):
            return f'has the {name} "{value}", which is none of {", ".join(choices[name])}'
    return None
