"""What diagrams provide for reading, writing and generating tasks.

Every command loads this module to list the families, so each method imports what it needs.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from practonaut.kinds.contract.tasks import Family
from practonaut.kinds.diagram.tasks.recognition import is_drawing

if TYPE_CHECKING:
    from practonaut.client.owner import Owner
    from practonaut.kinds.contract.tasks import UngivenValue
    from practonaut.kinds.diagram.generating.generation import Outcome
    from practonaut.v1.verdict_pb2 import Finding
    from practonaut.v1.world_pb2 import World
    from practonaut.worlds.formats import Oracle, WorldFile

# Kept apart from the generators, which a sealed agent that imports Practonaut cannot see.
FAMILIES = {
    "untangle": Family("excalidraw", {"en": "Untangle the arrows", "de": "Die Pfeile entwirren"}),
    "pack": Family("excalidraw", {"en": "Pack the frames", "de": "Die Rahmen packen"}),
    "repair": Family("excalidraw", {"en": "Repair the flow", "de": "Den Ablauf reparieren"}),
}


class NewTask(NamedTuple):
    """What `tasks from-scenes` tells of the task that it has saved."""

    conditions: list["Finding"]
    # On how the drawings were read.
    notes: list[str]
    reference_actions: int
    ungiven: list["UngivenValue"]


class DiagramTasks:
    """The `KindTasks` of diagrams, and what only diagrams have."""

    families: Mapping[str, Family] = FAMILIES
    file_format = 1
    needs_near_misses = True
    could_show_an_answer = staticmethod(is_drawing)

    def generate(
        self, task: str, family: str, size: int, seed: int, language: str
    ) -> tuple["World", "Oracle"]:
        from practonaut.kinds.diagram.families import generate

        world, oracle = generate(task, family, size, seed, language)
        world.title = FAMILIES[family].titles[language]
        return world, oracle

    def read_start_and_goal(
        self,
        folder: Path,
        file: "WorldFile",
        labels: Mapping[str, str],
        oracle: "Oracle | None",
        start: bytes | None = None,
    ) -> "World":
        from practonaut.kinds.diagram.tasks.files import read_start_and_goal

        return read_start_and_goal(folder, file, labels, oracle)

    def instance_hash(self, world: "World") -> str:
        from practonaut.history.chain import world_hash

        return world_hash(world)

    def relabel_oracle(self, oracle: "Oracle", labels: Mapping[str, str]) -> "Oracle":
        from practonaut.kinds.diagram.tasks.variants import relabelled_oracle

        return relabelled_oracle(oracle, labels)

    def write_start(self, world: "World", folder: Path) -> None:
        from practonaut.kinds.diagram.tasks.files import write_start

        write_start(world, folder)

    def goal_fields(self, world: "World") -> dict[str, Any]:
        from practonaut.base.messages import plain

        return {"conditions": [], **plain(world.goal)}

    def validate_start(self, world: "World") -> None:
        from practonaut.kinds.diagram.apps import app_named

        app_named(world.app).require_editable(world.document)

    def ungiven_values(self, world: "World", language: str = "en") -> list["UngivenValue"]:
        from practonaut.kinds.diagram.tasks.fairness import ungiven_values

        return ungiven_values(world, language)

    def read_document(self, app: str, file: bytes) -> bytes:
        from practonaut.kinds.diagram.apps import loadable_document

        return loadable_document(app, file)

    def read_answer(self, world: "World", file: bytes) -> bytes:
        from practonaut.kinds.diagram.apps import answer_document

        return answer_document(world.app, world.document, file)

    def default_start(self, app: str) -> bytes:
        from practonaut.kinds.diagram.apps import blank_document

        return blank_document(app)

    def open_file(self, path: Path) -> tuple[str, bytes]:
        """The app that a user's file is for, and the document in it."""
        from practonaut.base.files import blaming, read_file
        from practonaut.kinds.diagram.apps import app_of, usable_document

        file = read_file(path)
        app = app_of(path.name, file)
        with blaming(path):
            return app, usable_document(app, file)

    def generate_edits(
        self, file: Path, folder: Path, owner: "Owner", **options: Any
    ) -> Iterator["Outcome"]:
        """Fills a folder with edit tasks on a drawing. `options` are the fields of `Options`."""
        from practonaut.kinds.diagram.generating.generation import Options, generate

        app, document = self.open_file(file)
        return generate(app, document, folder, Options(file_name=file.name, **options), owner)

    def from_scenes(
        self, start: Path, goal: Path, folder: Path, owner: "Owner", *, force: bool, **options: Any
    ) -> NewTask:
        """Makes a task from two drawings, and saves it. `options` are the fields of `Options`."""
        from practonaut.kinds.diagram.apps import read_document
        from practonaut.kinds.diagram.authoring import drafts

        app, before = self.open_file(start)
        after = read_document(app, goal)
        draft = drafts.draft_from(app, before, after, drafts.Options(**options), owner)
        instance = drafts.finished(draft, owner)
        conditions = list(owner.check_world(instance.world).conditions)
        drafts.write_task(instance, draft, folder, force=force)
        actions = len(instance.required_oracle().reference)
        return NewTask(conditions, draft.notes, actions, self.ungiven_values(instance.world))
