"""What web apps provide for reading, writing and generating tasks.

Every command loads this module to list the families, so each method imports what it needs.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from practonaut.base.errors import BadInput
from practonaut.kinds.contract.tasks import Family

if TYPE_CHECKING:
    from practonaut.kinds.contract.tasks import UngivenValue
    from practonaut.kinds.web.rows.model import Row
    from practonaut.v1.world_pb2 import World
    from practonaut.worlds.formats import Oracle, WorldFile

FAMILIES: Mapping[str, Family] = {
    "triage": Family("trac", {"en": "Triage new tickets", "de": "Neue Tickets sichten"}),
    "plan": Family("trac", {"en": "Plan the next releases", "de": "Die nächsten Releases planen"}),
    "rebrand": Family("wagtail", {"en": "Rename a sponsor", "de": "Einen Sponsor umbenennen"}),
}

# How `Snapshot.to_bytes` begins. A start's rows hold the answers to questions about them.
_SNAPSHOT = re.compile(rb'\{\s*"profile"\s*:\s*\{(\s*"[a-z_]+"\s*:\s*[\[{]|\s*\}\s*,\s*"rows")')


class WebTasks:
    """The `KindTasks` of web apps."""

    families = FAMILIES
    file_format = 2
    needs_near_misses = False

    def generate(
        self, task: str, family: str, size: int, seed: int, language: str
    ) -> tuple["World", "Oracle"]:
        from practonaut.kinds.web.families import GENERATORS
        from practonaut.worlds.family_tasks import cached_fields_from, task_from

        fields = cached_fields_from(GENERATORS[family], seed, size, language)
        title = FAMILIES[family].titles[language]
        return task_from(fields, id=task, title=title, size=size, language=language)

    def start_and_goal(self, file: "WorldFile") -> "World":
        """As `read_start_and_goal`, for a task that has no folder and no variants."""
        from practonaut.kinds.web.tasks.files import start_and_goal

        return start_and_goal(file)

    def seed_rows(self, app: str) -> dict[str, "Row"]:
        from practonaut.kinds.web.goals.resolving import start_in

        return dict(start_in(self.default_start(app)).rows)

    def read_start_and_goal(
        self,
        folder: Path,
        file: "WorldFile",
        labels: Mapping[str, str],
        oracle: "Oracle | None",
        start: bytes | None = None,
    ) -> "World":
        from practonaut.kinds.web.tasks.files import read_start_and_goal

        return read_start_and_goal(folder, file, labels, oracle, start)

    def default_start(self, app: str) -> bytes:
        from practonaut.kinds.web.apps.registry import app_named
        from practonaut.kinds.web.live.preparing import start_of

        return start_of(app_named(app))

    def instance_hash(self, world: "World") -> str:
        from practonaut.kinds.web.tasks.hashing import instance_hash

        return instance_hash(world)

    def relabel_oracle(self, oracle: "Oracle", labels: Mapping[str, str]) -> "Oracle":
        from practonaut.kinds.web.tasks.variants import relabelled_oracle

        return relabelled_oracle(oracle, labels)

    def write_start(self, world: "World", folder: Path) -> None:
        """A task's folder holds no database: the start is the app's seed, and `setup`."""

    def goal_fields(self, world: "World") -> dict[str, Any]:
        from practonaut.kinds.web.tasks.files import goal_fields

        return goal_fields(world)

    def validate_start(self, world: "World") -> None:
        """The start was read from the running app, so an agent can work on it."""

    def ungiven_values(self, world: "World", language: str = "en") -> list["UngivenValue"]:
        from practonaut.kinds.web.tasks.fairness import ungiven_values

        return ungiven_values(world, language)

    def read_document(self, app: str, file: bytes) -> bytes:
        raise BadInput(f"{app} is a web app, whose state is no file. Use a session instead.")

    def read_answer(self, world: "World", file: bytes) -> bytes:
        return self.read_document(world.app, file)

    def could_show_an_answer(self, name: str, head: bytes, file: BinaryIO) -> bool:
        return bool(_SNAPSHOT.match(head))
