"""Decides the goal from one or two takes and a person's ticks. The page only displays it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from practonaut.client.owner import Owner
from practonaut.kinds.diagram.authoring.before_after import before_after_svg
from practonaut.kinds.diagram.authoring.drafts import Draft, NoTask, reference_for
from practonaut.kinds.diagram.authoring.messages import messages_in
from practonaut.kinds.diagram.authoring.takes import compare
from practonaut.kinds.diagram.goals.optional import prerequisites
from practonaut.kinds.diagram.goals.sentences import findings, optional_sentences
from practonaut.v1.verdict_pb2 import Finding

_MOST_FAULTS = 3


@dataclass
class TakeReview:
    """One take, which is one recording of the author doing the job, as the review shows it."""

    picture: str
    # What the other take did not do.
    only_here: list[str] = field(default_factory=list)
    # Why it does not meet the goal; empty if it does. None while there is no goal.
    faults: list[str] | None = None


@dataclass(frozen=True)
class Choice:
    """A condition that the person may ask for, or only allow."""

    # Ids shift from one proposal to the next, so a tick is remembered by this.
    key: str
    text: str
    asked: bool
    # It goes with a change that is not asked for, so it cannot be asked for either.
    dependent: bool
    # The other take does not meet it.
    unconfirmed: bool


@dataclass
class Review:
    """All that the Player shows of a draft's goal."""

    takes: list[TakeReview]
    contradictory: bool = False
    choices: list[Choice] = field(default_factory=list)
    # The rest of the goal: what must stay true, and what is free.
    fixed: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Why it cannot be saved as it is.
    problem: str = ""


def review(takes: Sequence[Draft], ticks: Mapping[str, bool], owner: Owner) -> Review:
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
    keys = _keys([one for one in proposed if not one.stays])
    base.make_optional(
        [id for id, key in keys.items() if not ticks.get(key, id not in unconfirmed)]
    )
    if keys.keys() <= base.optional:
        result.problem = say("create.nothing_ticked")
    else:
        result.problem = _try_out(takes, result, owner)
    # Only now is the goal final: finding a reference may widen the guard, or withdraw a place.
    final = _findings(base)
    needs = prerequisites(base.resolved)
    texts = {one.id: one.text for one in final}
    texts |= optional_sentences(base.resolved, base.options.language)
    result.choices = [
        Choice(
            key,
            texts[id],
            asked=id not in base.optional,
            dependent=not needs[id].isdisjoint(base.optional),
            unconfirmed=id in unconfirmed,
        )
        for id, key in keys.items()
        if id in texts
    ]
    result.fixed = [one.text for one in final if one.stays]
    result.notes = list(dict.fromkeys(base.notes))
    return result


def _try_out(takes: Sequence[Draft], result: Review, owner: Owner) -> str:
    """Judges each take by the goal. Gives what keeps the goal from being saved, if anything."""
    base = takes[0]
    say = messages_in(base.options.language)
    try:
        reference_for(base, owner)
    except NoTask as error:
        return f"{error} {say('create.change_the_goal')}"
    for take, shown in zip(takes, result.takes, strict=True):
        errors = owner.check_file(base.world, take.goal).errors
        shown.faults = [error.text for error in errors[:_MOST_FAULTS]]
    if result.takes[0].faults:
        return f"{say('create.own_take_fails')} {say('create.change_the_goal')}"
    return ""


def _findings(draft: Draft) -> list[Finding]:
    return findings(draft.resolved, draft.options.language)


def _keys(conditions: list[Finding]) -> dict[str, str]:
    seen = Counter[str]()
    keys = {}
    for condition in conditions:
        seen[condition.formal] += 1
        keys[condition.id] = f"{condition.formal} {seen[condition.formal]}"
    return keys
