"""From takes to a task: a draft to review, and then a task that the real app has tried out."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from practonaut.base.catalogue import Catalogue
from practonaut.base.errors import Refusal
from practonaut.client.owner import Owner
from practonaut.kinds.contract.authoring import Choices, RecordedTask
from practonaut.kinds.web.apps.registry import app_named
from practonaut.kinds.web.authoring.app_facts import AppFacts
from practonaut.kinds.web.authoring.app_values import with_app_values
from practonaut.kinds.web.authoring.ignored_writes import ignored_writes
from practonaut.kinds.web.authoring.near_misses import near_miss_of
from practonaut.kinds.web.authoring.proposal import NoTask, Proposal, propose
from practonaut.kinds.web.authoring.replaying import replay_of, saved_again
from practonaut.kinds.web.authoring.takes import Take
from practonaut.kinds.web.goals.dating import world_at
from practonaut.kinds.web.goals.language import RowGoal, number_in
from practonaut.kinds.web.goals.wording import Wording
from practonaut.kinds.web.tasks.files import world_with
from practonaut.kinds.web.tasks.typed_dates import lasting_oracle
from practonaut.kinds.web.tasks.variants import relabelled_oracle
from practonaut.v1.host_pb2 import Record
from practonaut.v1.world_pb2 import World
from practonaut.validation.scratch import unmet, verdict_after
from practonaut.validation.self_checks import problems_of
from practonaut.worlds.budget import fit_to_reference
from practonaut.worlds.formats import NearMiss, Oracle
from practonaut.worlds.instances import Instance

IMPOSSIBLE = "cannot be done"
_ANSWER_ID = "answer"
# The longest reference of a task of level 1, and of level 2.
_LEVEL_LIMITS = (5, 12)
_MOST_REASONS = 3


@cache
def messages_in(language: str) -> Catalogue:
    return Catalogue(language, Path(__file__).parent)


@dataclass(frozen=True)
class Draft:
    """A task in the making. It needs no running app, so a review can make it anew at each click."""

    app: str
    start: bytes
    takes: Sequence[Take]
    choices: Choices
    # The first take's actions, played again by `replayed`.
    replay: Take | None = None
    # `replayed` finds these out too.
    facts: AppFacts = field(default_factory=AppFacts)

    @classmethod
    def of(cls, records: Sequence[Record], choices: Choices) -> "Draft":
        world = records[0].world
        return cls(world.app, world.document, [Take.of(record) for record in records], choices)

    def changes(self, take: int = 0) -> list[str]:
        """A sentence for each row that a take changed."""
        start = self.takes[take].start
        words = Wording(start, self.choices.language)
        changes = self.takes[take].changes.items()
        return [words.change(id, start.rows.get(id), row) for id, row in changes]

    def proposal(self) -> Proposal:
        return propose(self.takes, self.choices, self._say, self.replay, self.facts)

    @property
    def answer(self) -> JsonValue:
        if self.choices.impossible:
            return IMPOSSIBLE
        given = list(self.choices.answers) or self.takes[0].answer
        values: list[JsonValue] = [*given] if isinstance(given, list) else [given]
        if not self.choices.text_answer:
            values = [_as_number(one) for one in values]
        return values[0] if len(values) == 1 else values

    def world(self, proposal: Proposal) -> World:
        conditions = [*proposal.conditions, *self._answer_conditions(proposal)]
        if not conditions:
            raise NoTask(self._say("problem.nothing"))
        world = world_with(RowGoal.from_fields(conditions, {"allow": proposal.allow}), self.start)
        choices = self.choices
        world.MergeFrom(
            World(
                app=self.app,
                task=choices.name,
                title=choices.title,
                prompt=choices.prompt,
                language=choices.language,
            )
        )
        fit_to_reference(world, len(self.takes[0].moves), _LEVEL_LIMITS)
        return world

    def replayed(self, owner: Owner) -> "Draft":
        """After playing the first take's actions in a fresh session, which shows times and keys."""
        first = self.takes[0]
        proposal = self.proposal()
        world = self.world(proposal)
        try:
            replay = replay_of(first, world, owner, self._say)
        except Refusal as refusal:
            raise NoTask(self._say("problem.refused", reason=refusal.message)) from None
        again = saved_again(first, world, owner) if proposal.may_count_saves else None
        writes = ignored_writes(first, world, owner)
        facts = AppFacts.of(app_named(self.app, owner.home), again, writes)
        return replace(self, replay=replay, facts=facts)

    def finished(self, owner: Owner) -> RecordedTask:
        """Raises `BadInput` unless the takes and a fresh reference pass, and the probes fail."""
        first = self.takes[0]
        if not first.moves and first.changes:
            raise NoTask(self._say("problem.no_actions", session=first.session))
        self._require_one_answer()
        proposal = (self if self.replay else self.replayed(owner)).proposal()
        if proposal.problem:
            raise NoTask(proposal.problem)
        world = with_app_values(self.world(proposal), first)
        for take in self.takes:
            errors = owner.check_file(world_at(world, take.times), take.end.to_bytes()).errors
            if reasons := [error.text for error in errors if error.condition != _ANSWER_ID]:
                text = " ".join(reasons[:_MOST_REASONS])
                raise NoTask(self._say("problem.take_fails", session=take.session, reasons=text))
        oracle = Oracle(format=2, reference=[*first.moves], answer=self.answer)
        misses = [self._near_miss(name, world, oracle, owner) for name in self.choices.near_misses]
        oracle = oracle.model_copy(update={"near_misses": misses})
        oracle = lasting_oracle(oracle, world, first.time)
        if problems := list(problems_of(Instance(world, relabelled_oracle(oracle, {})), owner)):
            raise NoTask(self._say("problem.invalid", reasons=" ".join(problems[:_MOST_REASONS])))
        instance = Instance(world, oracle)
        return RecordedTask(instance, self.changes(), proposal.notes, proposal.profile.lines())

    def _near_miss(self, name: str, world: World, oracle: Oracle, owner: Owner) -> NearMiss:
        wrong = Take.of(self.choices.near_misses[name])
        try:
            fails = unmet(verdict_after(owner, world, wrong.moves, wrong.answer))
        except Refusal as refusal:
            reason = refusal.message
            raise NoTask(self._say("problem.miss_refused", name=name, reason=reason)) from None
        if not fails:
            raise NoTask(self._say("problem.miss_passes", name=name, session=wrong.session))
        return near_miss_of(name, wrong, oracle, fails)

    def _require_one_answer(self) -> None:
        """Unless the author gives it."""
        if self.choices.answers or self.choices.impossible:
            return
        answers = {
            str(take.answer).casefold(): take for take in self.takes if take.answer is not None
        }
        if len(answers) > 1:
            listed = self._say.listed([str(take.answer) for take in answers.values()])
            raise NoTask(self._say("problem.answers_differ", answers=listed))

    def _answer_conditions(self, proposal: Proposal) -> list[dict[str, Any]]:
        answer = self.answer
        if isinstance(answer, str) and answer.casefold().rstrip(".") == IMPOSSIBLE:
            if proposal.conditions:
                raise NoTask(self._say("problem.impossible_but_changed", change=self.changes()[0]))
            return [{"id": _ANSWER_ID, "impossible": True}]
        if isinstance(answer, list):
            return [{"id": _ANSWER_ID, "answer": [{"is": one} for one in answer]}]
        return [] if answer is None else [{"id": _ANSWER_ID, "answer": {"is": answer}}]

    @property
    def _say(self) -> Catalogue:
        return messages_in(self.choices.language)


def _as_number(value: JsonValue) -> JsonValue:
    """So that "12.50" is judged as a number, for which 12.5 is right too."""
    number = number_in(value) if isinstance(value, str) else None
    return value if number is None else number
