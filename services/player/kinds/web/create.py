"""Web apps as a `KindCreate`. A take is the record of the session in which it was made."""

from dataclasses import replace

from practonaut.base.catalogue import LANGUAGES
from practonaut.client.replies import Json
from practonaut.kinds.contract.authoring import Choices
from practonaut.kinds.contract.review import lines_of
from practonaut.kinds.web.authoring.drafts import Draft
from practonaut.kinds.web.authoring.proposal import NoTask
from practonaut.kinds.web.authoring.review import Reviewed, review
from practonaut.kinds.web.goals.sentences import findings
from practonaut.services.player.create.contract import (
    FinishedTake,
    FinishedTask,
    ReviewedGoal,
    Work,
)
from practonaut.v1.host_pb2 import Record
from practonaut.v1.web_pb2 import MirrorQuery

_REPLAYS_KEPT = 8


class WebCreate:
    def __init__(self) -> None:
        # By the take's id. A replay takes seconds, and a review is made at every click.
        self._replays: dict[str, Draft] = {}

    def take_from(self, work: Work, session: str, shown: Json) -> FinishedTake:
        # Suspending a running app waits for what it has yet to save, and adds that to the history.
        work.owner.mirror(session, MirrorQuery(wake=True))
        work.owner.suspend(session)
        record = work.owner.record(session)
        file = Record(history=record.history).SerializeToString()
        return FinishedTake(file, record.info.revision)

    def review(self, work: Work) -> ReviewedGoal:
        found = self._reviewed(work)
        return ReviewedGoal(found.review, found.world.row_goal.encode() if found.world else b"")

    def finished(self, work: Work) -> FinishedTask:
        found = self._reviewed(work)
        if found.review.problem:
            raise NoTask(found.review.problem)
        task = found.draft.finished(work.owner)
        world = task.instance.world
        sentences = {one: [f.text for f in findings(world, one)] for one in LANGUAGES}
        return FinishedTask(task, world.row_goal.encode(), sentences)

    def _reviewed(self, work: Work) -> Reviewed:
        first = next(iter(work.takes))

        def replayed(draft: Draft) -> Draft:
            tried = self._replays.get(first) or draft.replayed(work.owner)
            self._replays = dict([*self._replays.items(), (first, tried)][-_REPLAYS_KEPT:])
            return replace(draft, replay=tried.replay, facts=tried.facts)

        return review(_draft_of(work), work.stored.ticks, work.stored.loosenings, replayed)


def _draft_of(work: Work) -> Draft:
    stored = work.stored
    choices = Choices(
        stored.name,
        stored.title,
        stored.prompt,
        work.language,
        answers=tuple(lines_of(stored.texts["answer"])),
        impossible=stored.is_on("impossible"),
    )
    records = []
    for take, file in work.takes.items():
        record = Record.FromString(file)
        record.world.app = stored.app
        record.world.document = work.start
        # Its session is gone, and the page knows it by its number.
        record.info.id = str(stored.takes.index(take) + 1)
        records.append(record)
    return Draft.of(records, choices)
