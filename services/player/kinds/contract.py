"""What a kind of app provides to the Player's server."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Protocol

from practonaut.client.owner import Owner
from practonaut.client.replies import Json
from practonaut.services.player.create.contract import KindCreate
from practonaut.services.player.create.drafts import Drafts
from practonaut.services.player.translations import Translations
from practonaut.v1.history_pb2 import Entry
from practonaut.v1.host_pb2 import Record
from practonaut.v1.world_pb2 import World

# What the page may call, by name. The arguments and the answer are JSON.
Calls = Mapping[str, Callable[..., object]]


class KindPlayer(Protocol):
    """The server's side of a kind. Only that kind's page code reads the JSON that it adds."""

    # Of the messages that only this kind's apps give.
    translations: Translations

    @property
    def create(self) -> KindCreate: ...

    def static_folders(self) -> Mapping[str, Path]:
        """For each app that has them, the files that show it. They are served under `/apps/APP`."""

    def preview(self, app: str, world: Callable[[], World]) -> str:
        """An SVG for the list of tasks. Loading the world may take long, and install its app."""

    def start_json(self, record: Record, language: str) -> Json:
        """The goal's `conditions`, the app's `terms`, `canUndo`, and what else its stage needs."""

    def entry_json(self, entry: Entry) -> Json:
        """The `action` of an entry, with its `name`, or None; and what the entry changed."""

    def calls(self, owner: Owner, drafts: Drafts) -> Calls:
        """The calls that only its own page code makes."""
