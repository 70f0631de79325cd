"""The calls that list, begin and discard drafts."""

from practonaut.base import limits
from practonaut.client.owner import Owner
from practonaut.client.replies import Json
from practonaut.kinds import APPS
from practonaut.kinds.diagram.apps import blank_document
from practonaut.kinds.diagram.authoring.drafts import (
    Options,
    draft_from,
)
from practonaut.kinds.diagram.authoring.stored_drafts import (
    START,
    StoredDraft,
    new_id,
)
from practonaut.services.player.kinds.diagram.create.drafts import Drafts, draft_json
from practonaut.services.player.kinds.diagram.create.failures import explaining
from practonaut.services.player.kinds.diagram.create.uploads import read_upload, require_one_app


class DraftCalls:
    """A call that begins a draft answers with its id."""

    def __init__(self, owner: Owner, drafts: Drafts) -> None:
        self._owner = owner
        self._drafts = drafts

    def drafts(self) -> Json:
        """What Create's first screen shows."""
        self._drafts.sweep()
        unfinished = [draft_json(stored) for stored in self._drafts.store.unfinished()]
        return {"drafts": unfinished, "apps": [*APPS], "most_bytes": limits.DOCUMENT_BYTES}

    def draft(self, draft: str) -> Json | None:
        stored = self._drafts.store.find(draft)
        return draft_json(stored) if stored else None

    def begin_blank(self, app: str) -> str:
        return self._begin(StoredDraft(app=app), blank_document(app))

    def begin_from(self, file: Json, language: str) -> str:
        start = read_upload(file, language)
        return self._begin(StoredDraft(app=start.app, start_name=start.name), start.document)

    def begin_from_two(self, before: Json, after: Json, backwards: bool, language: str) -> str:
        start = read_upload(before, language)
        take = read_upload(after, language)
        require_one_app(start, take, language)
        options = Options("draft", "Draft", language=language, backwards=backwards)
        with explaining(language, advice="create.choose_others"):
            draft_from(start.app, start.document, take.document, options, self._owner)
        stored = StoredDraft(app=start.app, start_name=start.name)
        return self._begin(stored, start.document, take.document)

    def discard(self, draft: str) -> None:
        with self._drafts.lock:
            if stored := self._drafts.store.find(draft):
                self._drafts.store.delete(stored)
                self._drafts.delete_recording(stored.recording)

    def _begin(self, stored: StoredDraft, start: bytes, take: bytes | None = None) -> str:
        with self._drafts.lock:
            self._drafts.store.add_drawing(stored, START, start)
            if take is None:
                stored.recording = self._drafts.start_recording(stored, None)
            else:
                take_id = new_id()
                self._drafts.store.add_drawing(stored, take_id, take)
                stored.add_take(take_id)
            self._drafts.store.write(stored)
        return stored.id
