"""Decides the goal from one or two takes and a person's ticks. The page only displays it."""

from collections.abc import Mapping, Sequence

from practonaut.client.owner import Owner
from practonaut.kinds.contract.review import Choice, Loosening, Review, TakeReview, Value, keys_of
from practonaut.kinds.diagram.authoring.before_after import before_after_svg
from practonaut.kinds.diagram.authoring.drafts import Draft, NoTask, solved_session
from practonaut.kinds.diagram.authoring.loosening import loosen
from practonaut.kinds.diagram.authoring.messages import messages_in
from practonaut.kinds.diagram.authoring.takes import compare
from practonaut.kinds.diagram.goals.optional import prerequisites
from practonaut.kinds.diagram.goals.sentences import findings, optional_sentences
from practonaut.v1.verdict_pb2 import Finding

_MOST_FAULTS = 3


def review(
    takes: Sequence[Draft],
    ticks: Mapping[str, bool],
    loosenings: Mapping[str, Loosening],
    owner: Owner,
) -> Review:
    """Gives the first take the goal that the review shows. The second only confirms it."""
    base = takes[0]
    say = messages_in(base.options.language)
    proposed = _findings(base)
    result = Review([TakeReview(before_after_svg(take.proposal)) for take in takes])
    unconfirmed = []
    for other in takes[1:]:
        found = compare(base, other, owner)
        unconfirmed = found.only_first
        result.takes[0].only_here = [one.text for one in proposed if one.id in unconfirmed]
        result.takes[1].only_here = [o.text for o in _findings(other) if o.id in found.only_second]
        if found.contradictory:
            result.contradictory = True
            result.problem = say("create.contradictory")
            return result
        base.tolerance.absorb(other.tolerance)
    keys = keys_of({one.id: one.formal for one in proposed if not one.stays})
    base.make_optional(
        [id for id, key in keys.items() if not ticks.get(key, id not in unconfirmed)]
    )
    values = {}
    if keys.keys() <= base.optional:
        result.problem = say("create.nothing_ticked")
    else:
        values = loosen(base, keys, loosenings)
        result.problem = _try_out(takes, result, owner)
    # Only now is the goal final: finding a reference may widen the guard, or withdraw a place.
    final = _findings(base)
    needs = prerequisites(base.resolved)
    freed = {
        one.id: one.text
        for one in proposed
        if one.id in values and _is_freed(values[one.id], loosenings)
    }
    texts = {one.id: one.text for one in final}
    texts |= optional_sentences(base.resolved, base.options.language)
    result.choices = [
        Choice(
            key,
            texts.get(id) or freed[id],
            asked=id in texts and id not in base.optional,
            dependent=not base.optional.isdisjoint(needs.get(id, ())),
            free=id not in texts,
            values=values.get(id, []),
            unconfirmed=id in unconfirmed,
        )
        for id, key in keys.items()
        if id in texts or id in freed
    ]
    result.fixed = [one.text for one in final if one.stays]
    result.notes = list(dict.fromkeys(base.notes))
    return result


def _try_out(takes: Sequence[Draft], result: Review, owner: Owner) -> str:
    """Judges each take by the goal. Gives what keeps the goal from being saved, if anything."""
    base = takes[0]
    say = messages_in(base.options.language)
    try:
        with solved_session(base, owner):
            pass
    except NoTask as error:
        return f"{error} {say('create.change_the_goal')}"
    for take, shown in zip(takes, result.takes, strict=True):
        errors = owner.check_file(base.world, take.goal).errors
        shown.faults = [error.text for error in errors[:_MOST_FAULTS]]
    if result.takes[0].faults:
        return f"{say('create.own_take_fails')} {say('create.change_the_goal')}"
    return ""


def _is_freed(values: Sequence[Value], loosenings: Mapping[str, Loosening]) -> bool:
    return any(loosenings.get(one.key, Loosening()).way == "free" for one in values)


def _findings(draft: Draft) -> list[Finding]:
    return findings(draft.resolved, draft.options.language)
