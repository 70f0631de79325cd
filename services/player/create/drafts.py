"""What all of Create's calls share: the stored drafts, and the sessions that record their takes."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from practonaut.base.catalogue import Catalogue
from practonaut.base.errors import BadInput
from practonaut.client.owner import Owner
from practonaut.client.replies import Json
from practonaut.kinds import kind_of
from practonaut.services.player.create.contract import Work
from practonaut.services.player.opening import open_session
from practonaut.v1.host_pb2 import RECORDING
from practonaut.v1.world_pb2 import World
from practonaut.worlds.instances import Instance
from practonaut.worlds.stored_drafts import START, DraftStore, Recording, StoredDraft, new_id

# The task that the session of a take is listed under.
_TASK_OF_A_TAKE = "draft"


@cache
def messages_in(language: str) -> Catalogue:
    return Catalogue(language, Path(__file__).parent)


class Drafts:
    """Calls run in several threads, so hold `lock` from reading a draft until it is written."""

    def __init__(self, owner: Owner) -> None:
        self._owner = owner
        self.store = DraftStore(owner.home)
        self.lock = threading.Lock()

    def get(self, draft: str, language: str) -> StoredDraft:
        if stored := self.store.find(draft):
            return stored
        raise BadInput(messages_in(language)("create.gone"))

    @contextmanager
    def changing(self, draft: str, language: str) -> Iterator[StoredDraft]:
        """Writes the draft afterwards. Only then is a recording deleted that it no longer has."""
        with self.lock:
            stored = self.get(draft, language)
            if stored.saved:
                raise BadInput(messages_in(language)("create.saved_already"))
            held = stored.recording
            yield stored
            self.store.write(stored)
            if held != stored.recording:
                self.delete_recording(held)

    def begin(self, stored: StoredDraft, start: bytes, take: bytes | None = None) -> str:
        """With no take, it starts recording one. Gives the draft's id."""
        with self.lock:
            self.store.add_file(stored, START, start)
            if take is None:
                stored.recording = self.start_recording(stored, None)
            else:
                self.add_take(stored, take)
            self.store.write(stored)
        return stored.id

    def add_take(self, stored: StoredDraft, file: bytes, replacing: str | None = None) -> None:
        take = new_id()
        self.store.add_file(stored, take, file)
        stored.add_take(take, replacing=replacing)

    def start_recording(self, stored: StoredDraft, replaces: str | None) -> Recording:
        start = self.store.file(stored, START)
        world = World(task=_TASK_OF_A_TAKE, app=stored.app, document=start)
        session = open_session(self._owner, Instance(world, None), RECORDING)
        return Recording(session=session, replaces=replaces)

    def delete_recording(self, recording: Recording | None) -> None:
        if recording:
            # It may be gone already.
            with suppress(BadInput):
                self._owner.delete(recording.session)

    def sweep(self) -> None:
        """Deletes the files and recordings that belong to no draft, as after a crash."""
        sessions = self._owner.sessions(purposes=[RECORDING])
        with self.lock:
            self.store.sweep()
            held = self.store.held_sessions()
            for info in sessions:
                # A session on an app or a file of the same name has a title.
                is_take = info.task == _TASK_OF_A_TAKE and not (info.title or info.parent)
                if is_take and info.id not in held:
                    self.delete_recording(Recording(session=info.id))

    def work(self, stored: StoredDraft, language: str) -> Work:
        base_first = sorted(stored.takes, key=lambda take: take != stored.based_on)
        try:
            takes = {take: self.store.file(stored, take) for take in base_first}
            return Work(stored, self.store.file(stored, START), takes, language, self._owner)
        except FileNotFoundError:
            # Another call has removed the take meanwhile, or saved the draft.
            raise BadInput(messages_in(language)("create.changed")) from None

    def work_with_takes(self, stored: StoredDraft, language: str) -> Work:
        if not stored.takes:
            raise BadInput(messages_in(language)("create.no_take"))
        return self.work(stored, language)


def draft_json(stored: StoredDraft) -> Json:
    return stored.model_dump() | {"kind": kind_of(stored.app).name, "inputs": inputs_digest(stored)}


def inputs_digest(stored: StoredDraft) -> str:
    """Changes whenever the goal may have. That includes the prompt, which can ask for a place."""
    fields = {"takes", "based_on", "options", "ticks", "loosenings"}
    inputs = "\0".join(
        [stored.model_dump_json(include=fields), stored.texts["prompt"], stored.texts["answer"]]
    )
    return sha256(inputs.encode()).hexdigest()
