"""Makes a task from sessions on a web app."""

from collections.abc import Sequence

from practonaut.client.owner import Owner
from practonaut.kinds.contract.authoring import Choices, RecordedTask
from practonaut.kinds.web.authoring.drafts import Draft
from practonaut.v1.host_pb2 import Record


class WebAuthoring:
    """The `KindAuthoring` of web apps."""

    def task_from(self, records: Sequence[Record], choices: Choices, owner: Owner) -> RecordedTask:
        return Draft.of(records, choices).finished(owner)
