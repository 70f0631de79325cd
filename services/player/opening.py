"""Finds the tasks that the Player offers, and opens sessions on them."""

from contextlib import suppress
from itertools import chain

from practonaut.base.errors import BadInput
from practonaut.client.owner import Owner
from practonaut.history.chain import world_hash
from practonaut.v1.history_pb2 import REAL_ENGINE
from practonaut.v1.host_pb2 import RECORDING, Purpose, SessionInfo, Settings
from practonaut.worlds.instances import Instance, TaskFolder, instance_of
from practonaut.worlds.library import listings, world_folder


def own_tasks(owner: Owner) -> list[str]:
    """The folders of the user's own tasks."""
    known = owner.home.known()
    return sorted(str(folder) for folder in known if (folder / "world/world.json").is_file())


def source_of(owner: Owner, info: SessionInfo) -> tuple[str, Instance]:
    """The task that a session was opened from. The host keeps only its world."""
    if info.settings.purpose == RECORDING:
        raise BadInput("A recording is of no task yet.")
    shipped = (one.id for one in listings() if one.id == info.task)
    own = (folder for folder in own_tasks(owner) if _has_id(folder, info.task))
    for task in chain(shipped, own):
        with suppress(BadInput):
            instance = instance_of(task, info.settings.seed, info.language)
            if world_hash(instance.world) == info.world:
                return task, instance
    raise BadInput(
        "This session's task has been changed, moved or deleted. Open it again under Tasks."
    )


def _has_id(folder: str, id: str) -> bool:
    with suppress(BadInput):
        return TaskFolder(world_folder(folder)).id == id
    return False


def open_session(owner: Owner, instance: Instance, purpose: Purpose.ValueType) -> str:
    # The group may have been started with another idea of the browser than the caller's.
    has_engine = any(name.startswith("engine") for name in owner.group.processes())
    mode = REAL_ENGINE if has_engine else owner.mode
    return owner.open(instance.world, Settings(purpose=purpose, seed=instance.seed, mode=mode)).id


def instance_in(task: str, seed: int, language: str) -> Instance:
    """In that language, if the task has it."""
    with suppress(BadInput):
        return instance_of(task, seed, language)
    return instance_of(task, seed)
