"""The calls that record and remove the takes of a draft."""

from practonaut.base.errors import BadInput
from practonaut.client.owner import Owner
from practonaut.client.replies import Json
from practonaut.services.player.create.drafts import Drafts, draft_json, messages_in
from practonaut.services.player.kinds import player_of
from practonaut.worlds.stored_drafts import StoredDraft

_MOST_TAKES = 2


class TakeCalls:
    """A take is recorded in a session, which is deleted once the draft has the take."""

    def __init__(self, owner: Owner, drafts: Drafts) -> None:
        self._owner = owner
        self._drafts = drafts

    def record_take(self, draft: str, replaces: str | None, language: str) -> Json:
        with self._drafts.changing(draft, language) as stored:
            has_room = replaces in stored.takes or len(stored.takes) < _MOST_TAKES
            if has_room and not stored.recording:
                stored.recording = self._drafts.start_recording(stored, replaces)
        return draft_json(stored)

    def finish_take(self, draft: str, session: str, shown: Json, language: str) -> Json:
        """If the take is refused, recording goes on."""
        stored = self._drafts.get(draft, language)
        if not _is_recording(stored, session):
            return draft_json(stored)
        work = self._drafts.work(stored, language)
        file, revision = player_of(stored.app).create.take_from(work, session, shown)
        with self._drafts.changing(draft, language) as stored:
            if stored.recording and _is_recording(stored, session):
                if self._owner.info(session).revision != revision:
                    raise BadInput(messages_in(language)("create.take_changed"))
                self._drafts.add_take(stored, file, replacing=stored.recording.replaces)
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


def _is_recording(stored: StoredDraft, session: str) -> bool:
    return stored.recording is not None and stored.recording.session == session
