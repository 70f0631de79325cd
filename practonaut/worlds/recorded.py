"""Saves a task that was made from recordings."""

from collections.abc import Mapping
from pathlib import Path

from practonaut.base.files import write_file
from practonaut.kinds.contract.authoring import RecordedTask
from practonaut.worlds.formats import Wording
from practonaut.worlds.instances import publish


def publish_recorded(
    task: RecordedTask,
    folder: Path,
    *,
    hide_conditions: bool,
    force: bool = False,
    translations: Mapping[str, Wording] | None = None,
) -> None:
    world = task.instance.world
    if hide_conditions or world.hide_conditions:
        world.hide_conditions = True
        world.budget.checks = 0
    publish(task.instance, folder, force=force, named=False, translations=translations)
    for file, text in task.files.items():
        write_file(folder / file, text)
