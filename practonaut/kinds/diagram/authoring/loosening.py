"""Frees the shapes, colours and texts of a draft's conditions, as its author has chosen."""

from collections.abc import Mapping

from practonaut.kinds import kind_of
from practonaut.kinds.contract.review import Loosening, Value, Way
from practonaut.kinds.contract.tasks import UngivenValue
from practonaut.kinds.diagram.authoring.drafts import Draft
from practonaut.kinds.diagram.goals.accepting import OTHER, demand_in_words
from practonaut.kinds.diagram.goals.catalogue import catalogue_for
from practonaut.kinds.diagram.goals.resolving import kind_and_body
from practonaut.v1.goal_pb2 import Accept, Condition

_TEXTS = ("label", "name")
_STYLES = ("shape", "stroke", "fill")


def loosen(
    draft: Draft, keys: Mapping[str, str], chosen: Mapping[str, Loosening]
) -> dict[str, list[Value]]:
    """Changes the draft's conditions. Gives the values that each demanded before, by its id."""
    demanded = _ungiven(draft, prompt="")
    conditions = {one.id: one for one in draft.proposal.conditions}
    new_steps = draft.resolved.new
    restyled = {
        one.id
        for one in draft.resolved.goal.conditions
        if one.HasField("styled") and one.styled.step not in new_steps
    }

    def key_of(value: UngivenValue) -> str:
        return f"{keys[value.condition]} {value.field}"

    def ways_of(value: UngivenValue) -> tuple[Way, ...]:
        if value.field in _TEXTS:
            return ("contains", "also")
        is_new_event = value.field == "event" and value.condition not in restyled
        return ("free",) if value.field in _STYLES or is_new_event else ()

    for value in demanded:
        loosening = chosen.get(key_of(value), Loosening())
        condition = conditions[value.condition]
        if value.field in _TEXTS:
            _accept_other_texts(condition, loosening)
        elif loosening.way == "free" and ways_of(value):
            _free_style(draft, condition, value.field, is_restyled=condition.id in restyled)
    # With no prompt, the goal's sentences are the prompt.
    prompt = draft.options.prompt
    ungiven = set(map(key_of, _ungiven(draft, prompt))) if prompt else set()
    say = catalogue_for(draft.options.language)
    values: dict[str, list[Value]] = {}
    for value in demanded:
        text = demand_in_words(value.field, value.value, say)
        shown = Value(key_of(value), text, ways_of(value), key_of(value) in ungiven)
        values.setdefault(value.condition, []).append(shown)
    return values


def _ungiven(draft: Draft, prompt: str) -> list[UngivenValue]:
    world = draft.world
    world.prompt = prompt
    return kind_of(world.app).tasks.ungiven_values(world)


def _accept_other_texts(condition: Condition, loosening: Loosening) -> None:
    accept = Accept(
        also=loosening.texts_for("also"),
        contains=loosening.texts_for("contains"),
        ignore_case=loosening.ignore_case,
    )
    if accept.ListFields():
        kind_and_body(condition)[1].accept.CopyFrom(accept)


def _free_style(draft: Draft, condition: Condition, field: str, *, is_restyled: bool) -> None:
    """A step of the start must still change its style. A new one may have any."""
    kind, body = kind_and_body(condition)
    if is_restyled:
        setattr(body, field, OTHER)
        return
    body.ClearField(field)
    if kind == "styled" and not any(map(body.HasField, (*_STYLES, "event"))):
        # The action that makes the step belongs to another condition, so the reference keeps it.
        draft.proposal.withdraw([condition.id], [kind])
