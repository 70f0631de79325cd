"""The page's calls that list tasks and open them."""

from contextlib import suppress
from functools import lru_cache

from practonaut.base.errors import BadInput
from practonaut.client.owner import Owner
from practonaut.client.replies import Json
from practonaut.services.player.kinds import player_of
from practonaut.services.player.opening import instance_in, open_session, own_tasks, source_of
from practonaut.v1.host_pb2 import PRACTICE
from practonaut.worlds.instances import Instance, instance_of
from practonaut.worlds.library import listings


class TaskCalls:
    """A call that opens a task answers with the new session's id."""

    def __init__(self, owner: Owner) -> None:
        self._owner = owner

    def tasks(self, language: str) -> list[Json]:
        cards = [
            _library_card(one.id, language) | {"candidate": one.candidate} for one in listings()
        ]
        for folder in own_tasks(self._owner):
            with suppress(BadInput):
                cards.append(_card(folder, instance_in(folder, 0, language)) | {"own": True})
        return cards

    def open(self, task: str, language: str) -> str:
        if task not in (*(one.id for one in listings()), *own_tasks(self._owner)):
            raise BadInput(f'There is no task "{task}". Reload the list.')
        return open_session(self._owner, instance_in(task, 0, language), PRACTICE)

    def next_variant(self, session: str, language: str) -> str:
        info = self._owner.info(session)
        task, _ = source_of(self._owner, info)
        return open_session(
            self._owner, instance_in(task, info.settings.seed + 1, language), PRACTICE
        )

    def translate(self, session: str, language: str) -> str:
        """Opens the same variant in another language."""
        info = self._owner.info(session)
        task, _ = source_of(self._owner, info)
        return open_session(self._owner, instance_of(task, info.settings.seed, language), PRACTICE)

    def example(self, session: str, language: str) -> str:
        """The example's session or, if that is untouched and in another language, a new one."""
        info = self._owner.info(session)
        if info.revision or info.language == language:
            return session
        return self.translate(session, language)


@lru_cache(maxsize=256)
def _library_card(task: str, language: str) -> Json:
    return _card(task, instance_in(task, 0, language))


def _card(task: str, instance: Instance) -> Json:
    world = instance.world
    return {
        "id": task,
        "name": world.task,
        "title": world.title,
        "level": world.level,
        "preview": player_of(world.app).preview(world),
    }
