"""The calls that record, show and remove the takes of a draft."""

from practonaut.base.errors import BadInput
from practonaut.client.owner import Owner
from practonaut.client.replies import Json
from practonaut.kinds.diagram.authoring.messages import messages_in
from practonaut.kinds.diagram.authoring.stored_drafts import (
    StoredDraft,
    new_id,
)
from practonaut.services.player.kinds.diagram.create.drafts import Drafts, draft_json
from practonaut.services.player.kinds.diagram.create.failures import explaining

_MOST_TAKES = 2


class TakeCalls:
    """A take is recorded in a session, which is deleted once the draft has its drawing."""

    def __init__(self, owner: Owner, drafts: Drafts) -> None:
        self._owner = owner
        self._drafts = drafts

    def record_take(self, draft: str, replaces: str | None, language: str) -> Json:
        with self._drafts.changing(draft, language) as stored:
            has_room = replaces in stored.takes or len(stored.takes) < _MOST_TAKES
            if has_room and not stored.recording:
                stored.recording = self._drafts.start_recording(stored, replaces)
        return draft_json(stored)

    def finish_take(
        self, draft: str, session: str, revision: int, document: str, language: str
    ) -> Json:
        """`document` is the drawing at that revision. If it is refused, recording goes on."""
        say = messages_in(language)
        stored = self._drafts.get(draft, language)
        if not _is_recording(stored, session):
            return draft_json(stored)
        with explaining(language, advice="create.carry_on"):
            self._drafts.proposal(stored, document.encode(), language)
        with self._drafts.changing(draft, language) as stored:
            if stored.recording and _is_recording(stored, session):
                if self._owner.info(session).revision != revision:
                    raise BadInput(say("create.take_changed"))
                take = new_id()
                self._drafts.store.add_drawing(stored, take, document.encode())
                stored.add_take(take, replacing=stored.recording.replaces)
                stored.recording = None
        return draft_json(stored)

    def cancel_take(self, draft: str, session: str, language: str) -> Json:
        with self._drafts.changing(draft, language) as stored:
            if _is_recording(stored, session):
                stored.recording = None
        return draft_json(stored)

    def remove_take(self, draft: str, take: str, language: str) -> Json:
        with self._drafts.changing(draft, language) as stored:
            stored.remove_take(take)
        return draft_json(stored)

    def base_on_take(self, draft: str, take: str, language: str) -> Json:
        with self._drafts.changing(draft, language) as stored:
            if take in stored.takes:
                stored.based_on = take
        return draft_json(stored)

    def take_document(self, draft: str, take: str, language: str) -> str:
        stored = self._drafts.get(draft, language)
        if take not in stored.takes:
            raise BadInput(messages_in(language)("create.changed"))
        with explaining(language, advice="create.change_the_goal"):
            return self._drafts.store.drawing(stored, take).decode()


def _is_recording(stored: StoredDraft, session: str) -> bool:
    return stored.recording is not None and stored.recording.session == session
