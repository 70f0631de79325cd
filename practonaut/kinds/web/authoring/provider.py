"""Makes a task from sessions on a web app."""

import time
from collections.abc import Sequence

from practonaut.client.owner import Owner
from practonaut.kinds.contract.authoring import Choices, RecordedTask
from practonaut.kinds.web.authoring.drafts import Draft
from practonaut.kinds.web.authoring.marking import marked_task
from practonaut.kinds.web.goals.resolving import resolved_goal
from practonaut.kinds.web.tasks.typed_dates import lasting_oracle
from practonaut.v1.host_pb2 import Record
from practonaut.worlds.formats import Oracle, WorldFile
from practonaut.worlds.instances import Instance


class WebAuthoring:
    """The `KindAuthoring` of web apps."""

    def task_from(self, records: Sequence[Record], choices: Choices, owner: Owner) -> RecordedTask:
        return Draft.of(records, choices).finished(owner)

    def marked(
        self, file: WorldFile, task: Instance, rewritten: Sequence[str]
    ) -> tuple[WorldFile, Oracle]:
        goal = resolved_goal(task.world)
        marked, oracle = marked_task(file, task.required_oracle(), goal, rewritten)
        return marked, lasting_oracle(oracle, task.world, time.time())
