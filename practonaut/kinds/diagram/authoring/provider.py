"""Makes a task from sessions on a diagram, each of which ends in a drawing."""

from collections.abc import Sequence

from practonaut.base.errors import BadInput
from practonaut.client.owner import Owner
from practonaut.kinds.contract.authoring import Choices, Leeway, RecordedTask
from practonaut.kinds.diagram.authoring.drafts import (
    Draft,
    NoTask,
    Options,
    draft_from,
    finished,
    recorded_task,
)
from practonaut.kinds.diagram.authoring.messages import messages_in
from practonaut.kinds.diagram.authoring.takes import compare
from practonaut.v1.host_pb2 import Record
from practonaut.worlds.formats import Oracle, WorldFile
from practonaut.worlds.instances import Instance


class DiagramAuthoring:
    """The `KindAuthoring` of diagrams."""

    def task_from(self, records: Sequence[Record], choices: Choices, owner: Owner) -> RecordedTask:
        optional = choices.leeway.optional
        wording = (choices.name, choices.title, choices.prompt, choices.language)
        if choices != Choices(*wording, Leeway(optional=optional)):
            raise BadInput(
                "Answers, free values, --each and --near-miss are for web apps. On a diagram, make "
                "a condition optional, or edit world.json afterwards."
            )
        first, *others = (_draft_of(record, choices, owner) for record in records)
        ids = [condition.id for condition in first.proposal.conditions]
        for id in optional:
            if id not in ids:
                raise BadInput(f'There is no condition "{id}". The ids are: {", ".join(ids)}.')
        first.make_optional([*optional, *_unconfirmed(first, others, owner)])
        instance = finished(first, owner)
        for record, draft in zip(records, (first, *others), strict=True):
            if errors := owner.check_file(instance.world, draft.goal).errors:
                raise NoTask(f"Session {record.info.id} would fail the task. {errors[0].text}")
        return recorded_task(instance, first)

    def marked(
        self, file: WorldFile, task: Instance, rewritten: Sequence[str]
    ) -> tuple[WorldFile, Oracle]:
        if rewritten:
            raise BadInput("--rewrite is for web apps. A diagram's variants always relabel it.")
        return file, task.required_oracle()


def _draft_of(record: Record, choices: Choices, owner: Owner) -> Draft:
    # A session's end comes after its start, whatever the files' own counters say.
    options = Options(choices.name, choices.title, choices.prompt, choices.language, backwards=True)
    end = owner.export(record.info.id).data
    return draft_from(record.world.app, record.world.document, end, options, owner)


def _unconfirmed(first: Draft, others: Sequence[Draft], owner: Owner) -> list[str]:
    """The conditions that another take does not meet. The guard comes to allow what those did."""
    ids = []
    for other in others:
        comparison = compare(first, other, owner)
        if comparison.contradictory:
            raise NoTask(messages_in(first.options.language)("create.contradictory"))
        ids += comparison.only_first
        first.tolerance.absorb(other.tolerance)
    return ids
