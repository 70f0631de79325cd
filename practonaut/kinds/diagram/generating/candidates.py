"""Joins edits that do not depend on each other into tasks, which have yet to be tested."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import count

from practonaut.base.catalogue import LANGUAGES
from practonaut.kinds.diagram.authoring.drafts import LEVEL_LIMITS
from practonaut.kinds.diagram.generating.choosing import Chooser, NoChoice
from practonaut.kinds.diagram.generating.edits import EDIT_KINDS
from practonaut.kinds.diagram.generating.edits.edit import Edit, name_of
from practonaut.kinds.diagram.generating.facts import Footprint, about
from practonaut.kinds.diagram.generating.survey import Survey
from practonaut.kinds.diagram.generating.wording import wording_of
from practonaut.kinds.diagram.goals.resolving import REST, kind_and_body, names_in
from practonaut.v1.goal_pb2 import Condition, Goal
from practonaut.v1.world_pb2 import World
from practonaut.worlds.budget import fit_to_reference
from practonaut.worlds.formats import Move, NearMiss, Oracle, Wording
from practonaut.worlds.instances import Instance

_TRIES_FOR_AN_EDIT = 8
# After so many draws in a row that bring nothing new, the drawing counts as used up.
_MOST_REPEATS = 500


@dataclass(frozen=True)
class Candidate:
    """Some edits, in the order of the prompt."""

    edits: Sequence[Edit]
    # The same for two candidates that differ only in their words, their order or their new values.
    signature: str
    wordings: dict[str, Wording]
    unasked_change: NearMiss

    def instance(self, app: str, document: bytes, language: str) -> Instance:
        conditions = [condition for edit in self.edits for condition in edit.conditions]
        goal = Goal(conditions=conditions)
        for number, condition in enumerate(goal.conditions, 1):
            condition.id = f"c{number}"
        wording = self.wordings[language].model_dump()
        world = World(app=app, document=document, goal=goal, language=language, **wording)
        reference = [move for edit in self.edits for move in edit.moves]
        fit_to_reference(world, len(reference), LEVEL_LIMITS)
        # These two break every condition between them, and neither plays the reference again.
        nothing_done = NearMiss(
            name="nothing done",
            instead={number: [] for number in range(1, len(reference) + 1)},
            fails=[condition.id for condition in goal.conditions],
        )
        near_misses = [nothing_done, self.unasked_change]
        return Instance(world, Oracle(reference=reference, near_misses=near_misses))


def candidates(survey: Survey, seed: int, most_edits: int) -> Iterator[Candidate]:
    """Distinct ones, until no more turn up. The order depends on nothing but the arguments."""
    choose = Chooser(survey)
    # Without it, one seed would ask for the same kinds of edit on every drawing.
    drawing = sha256("\n".join(sorted(survey.items)).encode()).hexdigest()
    seen = set()
    repeats = 0
    for number in count():
        choose.chance.seed(f"{drawing} {seed} {number}")
        edits = _independent_edits(choose, choose.chance.randint(1, most_edits))
        signature = _signature(edits)
        if edits and signature not in seen:
            seen.add(signature)
            repeats = 0
            sentences = [edit.sentence for edit in edits]
            wordings = {
                language: wording_of(sentences, survey.app, language, choose.chance)
                for language in LANGUAGES
            }
            yield Candidate(edits, signature, wordings, _unasked_change(survey, edits))
        elif (repeats := repeats + 1) == _MOST_REPEATS:
            return


def _independent_edits(choose: Chooser, wanted: int) -> list[Edit]:
    """Fewer than are wanted, if the drawing has no room for more."""
    edits: list[Edit] = []
    taken = Footprint()
    for _ in range(wanted * _TRIES_FOR_AN_EDIT):
        try:
            edit = choose.one_of(EDIT_KINDS[choose.survey.app])(choose)
        except NoChoice:
            continue
        if edit.footprint.is_independent_of(taken):
            edits.append(edit)
            taken |= edit.footprint
        if len(edits) == wanted:
            break
    return edits


def _signature(edits: Sequence[Edit]) -> str:
    demands = sorted(_demand(condition) for edit in edits for condition in edit.conditions)
    return sha256("\n".join(demands).encode()).hexdigest()


def _demand(condition: Condition) -> str:
    """What kind of change it asks for, and to which items of the start."""
    kind, body = kind_and_body(condition)
    old = {field: [one for one in names if one[0] == "#"] for field, names in names_in(body)}
    fields = (f"{field.name}={','.join(old.get(field.name, ()))}" for field, _ in body.ListFields())
    return " ".join([kind, *fields])


def _unasked_change(survey: Survey, edits: Sequence[Edit]) -> NearMiss:
    """Renames a step whose label must stay or, if there is none, adds one."""
    written = {fact for edit in edits for fact in edit.footprint.writes}
    for step in survey.steps.values():
        if written.isdisjoint(about("label", [step]) | about("presence", [step])):
            params = {"id": name_of(step.caption or step), "label": "Renamed"}
            move = Move(name="rename_step", params=params)
            return NearMiss(name="harmed bystander", then=[move], fails=[REST])
    frames = [f"#{step.frame}" for step in survey.steps.values() if step.frame]
    params = {"label": "Stray", "frame": frames[0]} if frames else {"label": "Stray"}
    return NearMiss(name="stray step", then=[Move(name="add_step", params=params)], fails=[REST])
