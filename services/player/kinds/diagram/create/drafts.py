"""What all of Create's calls share: the stored drafts, and the sessions that record their takes."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256

from practonaut.base.errors import BadInput
from practonaut.client.owner import Owner
from practonaut.client.replies import Json
from practonaut.kinds.diagram.authoring.drafts import (
    Draft,
    Options,
    draft_from,
)
from practonaut.kinds.diagram.authoring.messages import messages_in
from practonaut.kinds.diagram.authoring.stored_drafts import (
    START,
    DraftStore,
    Recording,
    StoredDraft,
)
from practonaut.v1.host_pb2 import RECORDING, Settings
from practonaut.v1.world_pb2 import World

# The task that the session of a take is listed under.
_TASK_OF_A_TAKE = "draft"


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

    def start_recording(self, stored: StoredDraft, replaces: str | None) -> Recording:
        start = self.store.drawing(stored, START)
        world = World(task=_TASK_OF_A_TAKE, app=stored.app, document=start)
        session = self._owner.open(world, Settings(purpose=RECORDING))
        return Recording(session=session.id, replaces=replaces)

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
                if info.task == _TASK_OF_A_TAKE and not info.parent and info.id not in held:
                    self.delete_recording(Recording(session=info.id))

    def proposal(self, stored: StoredDraft, take: bytes, language: str) -> Draft:
        # Uploads were looked at when they came, and a recording cannot be the wrong way round.
        options = Options(
            "draft",
            "Draft",
            stored.texts["prompt"].strip(),
            language,
            layout=stored.layout,
            free_layout=stored.free_layout,
            backwards=True,
        )
        start = self.store.drawing(stored, START)
        return draft_from(stored.app, start, take, options, self._owner)


def draft_json(stored: StoredDraft) -> Json:
    return stored.model_dump() | {"inputs": inputs_digest(stored)}


def inputs_digest(stored: StoredDraft) -> str:
    """Changes whenever the goal may have. That includes the prompt, which can ask for a place."""
    fields = {"takes", "based_on", "layout", "free_layout", "ticks"}
    inputs = stored.model_dump_json(include=fields) + stored.texts["prompt"]
    return sha256(inputs.encode()).hexdigest()
