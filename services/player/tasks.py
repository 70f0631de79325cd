"""The page's calls that list tasks and open them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import groupby, islice
from pathlib import Path

from practonaut.base.errors import BadInput
from practonaut.client.owner import Owner
from practonaut.client.replies import Json
from practonaut.kinds import WEB, require_app
from practonaut.services.player.kinds import player_of
from practonaut.services.player.opening import instance_in, open_session, own_tasks, source_of
from practonaut.v1.host_pb2 import PRACTICE, RECORDING
from practonaut.worlds.instances import Instance, TaskFolder, instance_of
from practonaut.worlds.library import Listing, challenges, listings, world_folder
from practonaut.worlds.without_goal import world_without_goal

_MOST_LISTED_OF_A_FOLDER = 100


class TaskCalls:
    """A call that opens a task answers with the new session's id."""

    def __init__(self, owner: Owner) -> None:
        self._owner = owner

    def tasks(self, language: str) -> list[Json]:
        cards = [_library_card(one, language) for one in listings(language)]
        for folder in _first_of_each_folder(own_tasks(self._owner)):
            with suppress(BadInput):
                cards.append(_card(folder, language) | {"own": True})
        return cards

    def open(self, task: str, language: str) -> str:
        if task not in (*(one.id for one in listings()), *own_tasks(self._owner)):
            raise BadInput(f'There is no task "{task}". Reload the list.')
        return open_session(self._owner, instance_in(task, 0, language), PRACTICE)

    def apps(self) -> list[Json]:
        """Those that can be used without a task. A diagram needs a file for that."""
        return [
            {"name": app, "preview": player_of(app).preview(app, partial(world_without_goal, app))}
            for app in WEB.apps
        ]

    def open_app(self, app: str) -> str:
        require_app(app)
        return open_session(self._owner, Instance(world_without_goal(app), None), RECORDING)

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


def _first_of_each_folder(tasks: list[str]) -> Iterator[str]:
    """A folder of generated tasks may hold thousands, and each card costs a picture."""
    for _, siblings in groupby(tasks, key=lambda task: Path(task).parent):
        yield from islice(siblings, _MOST_LISTED_OF_A_FOLDER)


@lru_cache(maxsize=256)
def _library_card(listing: Listing, language: str) -> Json:
    if not listing.candidate:
        return _card(listing.id, language)
    app = challenges()[listing.id].app
    preview = player_of(app).preview(app, lambda: instance_in(listing.id, 0, language).world)
    return _card_json(listing.id, listing, preview)


def _card(task: str, language: str) -> Json:
    folder = TaskFolder(world_folder(task))
    preview = player_of(folder.app).preview(
        folder.app, lambda: instance_in(task, 0, language).world
    )
    return _card_json(task, folder.listing(language), preview)


def _card_json(task: str, listing: Listing, preview: str) -> Json:
    return listing._asdict() | {"id": task, "name": listing.id, "preview": preview}
