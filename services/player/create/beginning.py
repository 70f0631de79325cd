"""The calls that list, begin and discard drafts."""

from practonaut.base import limits
from practonaut.client.replies import Json
from practonaut.kinds import KINDS, kind_of, require_app
from practonaut.services.player.create.drafts import Drafts, draft_json
from practonaut.worlds.stored_drafts import StoredDraft


class DraftCalls:
    def __init__(self, drafts: Drafts) -> None:
        self._drafts = drafts

    def drafts(self) -> Json:
        """What Create's first screen shows."""
        self._drafts.sweep()
        return {
            "drafts": [draft_json(stored) for stored in self._drafts.store.unfinished()],
            "apps": {kind.name: [*kind.apps] for kind in KINDS},
            "most_bytes": limits.DOCUMENT_BYTES,
        }

    def draft(self, draft: str) -> Json | None:
        stored = self._drafts.store.find(draft)
        return draft_json(stored) if stored else None

    def begin_in(self, app: str) -> str:
        """From a blank drawing, or an app's seed. Answers with the draft's id."""
        require_app(app)
        return self._drafts.begin(StoredDraft(app=app), kind_of(app).tasks.default_start(app))

    def discard(self, draft: str) -> None:
        with self._drafts.lock:
            if stored := self._drafts.store.find(draft):
                self._drafts.store.delete(stored)
                self._drafts.delete_recording(stored.recording)
