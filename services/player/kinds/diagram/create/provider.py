"""Diagrams as a `KindCreate`."""

from practonaut.base.catalogue import LANGUAGES
from practonaut.client.replies import Json
from practonaut.kinds.contract.review import Review
from practonaut.kinds.diagram.authoring.drafts import (
    Draft,
    NoTask,
    Options,
    draft_from,
    finished,
    recorded_task,
)
from practonaut.kinds.diagram.authoring.review import review
from practonaut.kinds.diagram.goals.sentences import findings
from practonaut.services.player.create.contract import (
    FinishedTake,
    FinishedTask,
    ReviewedGoal,
    Work,
)
from practonaut.services.player.kinds.diagram.create.failures import explaining
from practonaut.services.player.kinds.diagram.failures import in_language
from practonaut.v1.world_pb2 import World


class DiagramCreate:
    def take_from(self, work: Work, session: str, shown: Json) -> FinishedTake:
        """The page gives the drawing, since there may be no engine to export it."""
        document = shown["document"].encode()
        with explaining(work.language, advice="create.carry_on"):
            _draft_of(work, document)
        return FinishedTake(document, shown["revision"])

    def review(self, work: Work) -> ReviewedGoal:
        base, found = _reviewed(work)
        found.notes = [in_language(note, work.language) for note in found.notes]
        return ReviewedGoal(found, _goal_of(base.world))

    def finished(self, work: Work) -> FinishedTask:
        base, found = _reviewed(work)
        if found.problem:
            raise NoTask(found.problem)
        with explaining(work.language, advice="create.change_the_goal"):
            instance = finished(base, work.owner)
        sentences = {one: [f.text for f in findings(base.resolved, one)] for one in LANGUAGES}
        return FinishedTask(recorded_task(instance, base), _goal_of(instance.world), sentences)


def _reviewed(work: Work) -> tuple[Draft, Review]:
    with explaining(work.language, advice="create.change_the_goal"):
        takes = [_draft_of(work, document) for document in work.takes.values()]
        return takes[0], review(takes, work.stored.ticks, work.stored.loosenings, work.owner)


def _draft_of(work: Work, take: bytes) -> Draft:
    stored = work.stored
    # Uploads were looked at when they came, and a recording cannot be the wrong way round.
    options = Options(
        stored.name,
        stored.title,
        stored.prompt,
        work.language,
        layout=stored.is_on("layout"),
        free_layout=stored.is_on("free_layout"),
        backwards=True,
    )
    return draft_from(stored.app, work.start, take, options, work.owner)


def _goal_of(world: World) -> bytes:
    return world.goal.SerializeToString(deterministic=True)
