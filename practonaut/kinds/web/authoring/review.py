"""Decides the goal from the takes and what a person has ticked and loosened in the Player."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from practonaut.base.errors import BadInput
from practonaut.kinds.contract.authoring import Leeway
from practonaut.kinds.contract.review import (
    Choice,
    Loosening,
    Review,
    TakeReview,
    Value,
    Way,
    keys_of,
)
from practonaut.kinds.web.authoring.app_values import with_app_values
from practonaut.kinds.web.authoring.drafts import Draft, messages_in
from practonaut.kinds.web.authoring.edits import RowLink
from practonaut.kinds.web.authoring.leeway import FREE
from practonaut.kinds.web.authoring.merging import Finding, findings_of
from practonaut.kinds.web.authoring.proposal import Proposal
from practonaut.kinds.web.goals.sentences import findings
from practonaut.kinds.web.goals.wording import Wording
from practonaut.kinds.web.tasks.fairness import ungiven_values
from practonaut.v1.world_pb2 import World

_MOST_CHANGES = 40
_WAYS_OF_ANY_VALUE: tuple[Way, ...] = ("free", "filled")
_WAYS_OF_A_TEXT: tuple[Way, ...] = (*_WAYS_OF_ANY_VALUE, "contains", "also")


@dataclass(frozen=True)
class Reviewed:
    review: Review
    # With the person's choices.
    draft: Draft
    # None if there is no goal. The review then says why.
    world: World | None


def review(
    draft: Draft,
    ticks: Mapping[str, bool],
    loosenings: Mapping[str, Loosening],
    replayed: Callable[[Draft], Draft],
) -> Reviewed:
    """`replayed` adds the first take's replay, since the goal that is saved depends on it."""
    return _Reviewer(draft, ticks, loosenings).reviewed(replayed)


class _Reviewer:
    def __init__(
        self, draft: Draft, ticks: Mapping[str, bool], loosenings: Mapping[str, Loosening]
    ) -> None:
        self._draft = draft
        self._takes = draft.takes
        self._language = draft.choices.language
        self._say = messages_in(self._language)
        self._words = Wording(draft.takes[0].start, self._language)
        self._findings = findings_of(draft.takes)
        self._shared = [one for one in self._findings if len(one.values) == len(draft.takes)]
        self._keys = keys_of({one.id: f"{one.kind} {one.row}" for one in self._shared})
        self._ticked = [one for one in self._shared if ticks.get(self._keys[one.id], True)]
        # By the condition's id and the column.
        self._loosened = {
            (one.id, column): loosenings[key]
            for one in self._ticked
            for column in one.columns
            if loosenings.get(key := self._key_of(one, column), Loosening()) != Loosening()
        }

    def reviewed(self, replayed: Callable[[Draft], Draft]) -> Reviewed:
        draft = replace(self._draft, choices=replace(self._draft.choices, leeway=self._leeway()))
        result = Review([self._take_review(number) for number in range(len(self._takes))])
        try:
            draft = replayed(draft)
            proposal = draft.proposal()
            world = with_app_values(draft.world(proposal), self._takes[0])
        except BadInput as error:
            result.problem = str(error)
            result.choices = [self._bare_choice(one) for one in self._shared]
            return Reviewed(result, draft, None)
        sentences = {one.id: one.text for one in findings(world)}
        result.choices = list(self._choices(proposal, world, sentences))
        result.fixed = [text for id, text in sentences.items() if id not in self._keys]
        result.notes = proposal.notes
        result.profile = proposal.profile.lines()
        result.problem = proposal.problem
        if not world.prompt:
            result.problem = self._say("problem.no_prompt")
        return Reviewed(result, draft, world)

    def _leeway(self) -> Leeway:
        chosen = {f"{id}.{column}": one for (id, column), one in self._loosened.items()}

        def names(way: Way) -> tuple[str, ...]:
            return tuple(name for name, one in chosen.items() if one.way == way)

        def texts(way: Way) -> tuple[tuple[str, str], ...]:
            return tuple((name, t) for name, one in chosen.items() for t in one.texts_for(way))

        compared = (name for name, one in chosen.items() if one.way not in _WAYS_OF_ANY_VALUE)
        ticked = {one.id for one in self._ticked}
        return Leeway(
            free=names("free"),
            filled=names("filled"),
            ignore_case=tuple(name for name in compared if chosen[name].ignore_case),
            contains=texts("contains"),
            alternatives=texts("also"),
            optional=tuple(one.id for one in self._findings if one.id not in ticked),
        )

    def _take_review(self, number: int) -> TakeReview:
        changes = self._draft.changes(number)
        if len(changes) > _MOST_CHANGES:
            more = self._words.say("phrase.more", count=len(changes) - _MOST_CHANGES)
            changes[_MOST_CHANGES:] = [more]
        own = (one for one in self._findings if one.id not in self._keys and number in one.values)
        only_here = [one.in_words(self._takes, self._words) for one in own]
        return TakeReview(changes=changes, only_here=only_here)

    def _choices(
        self, proposal: Proposal, world: World, sentences: Mapping[str, str]
    ) -> Iterator[Choice]:
        """None for a change that the proposal only allows, or that another condition covers."""
        found = ungiven_values(world, self._language) if world.prompt else []
        ungiven = {(one.condition, one.field) for one in found}
        matches = {one["id"]: one.get("values", {}) for one in proposal.conditions}
        for finding in self._shared:
            id = finding.id
            bare = self._bare_choice(finding)
            if id in matches:
                values = [
                    self._value(finding, column, ungiven=(id, column) in ungiven)
                    for column in finding.columns
                    if matches[id][column] != FREE or (id, column) in self._loosened
                ]
                yield replace(bare, text=sentences[id], values=values)
            elif not bare.asked or bare.values:
                yield replace(bare, asked=False, free=bare.asked)

    def _bare_choice(self, finding: Finding) -> Choice:
        """With just what it takes to undo the person's choices."""
        loosened = (column for column in finding.columns if (finding.id, column) in self._loosened)
        return Choice(
            self._keys[finding.id],
            finding.in_words(self._takes, self._words),
            asked=finding in self._ticked,
            values=[self._value(finding, column, ungiven=False) for column in loosened],
        )

    def _value(self, finding: Finding, column: str, *, ungiven: bool) -> Value:
        seen = [values.get(column) for values in finding.values.values()]
        is_link = any(isinstance(one, RowLink) for one in seen)
        is_text = isinstance(seen[0], str) and not is_link
        shown = self._words.value(self._takes[0].end.rows[finding.row].get(column))
        ways = _WAYS_OF_A_TEXT if is_text else _WAYS_OF_ANY_VALUE
        return Value(self._key_of(finding, column), f"{column}: {shown}", ways, ungiven)

    def _key_of(self, finding: Finding, column: str) -> str:
        return f"{self._keys[finding.id]} {column}"
