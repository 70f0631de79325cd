"""The page's list of sessions."""

from contextlib import suppress
from functools import lru_cache

from practonaut.base.errors import BadInput, NoVerdict, Outage, Refusal
from practonaut.client.owner import Owner
from practonaut.client.replies import Json, session_json
from practonaut.v1.host_pb2 import BENCH, PRACTICE, RECORDING, SessionInfo

_SESSIONS_A_PAGE = 25
_LARGEST_OFFSET = 2**31
_PURPOSES = {
    "practice": [PRACTICE],
    "bench": [BENCH],
    "recording": [RECORDING],
    "all": [PRACTICE, BENCH, RECORDING],
}


class SessionList:
    """The page asks every few seconds, so a session is checked only once at each revision."""

    def __init__(self, owner: Owner) -> None:
        self._owner = owner
        self._passes_at = lru_cache(maxsize=1024)(self._passes)

    def sessions(self, purpose: str, text: str, page: int) -> Json:
        """A page, counted from 1, of the sessions that somebody has worked in."""
        found = self._owner.sessions(
            _SESSIONS_A_PAGE + 1,
            offset=min((page - 1) * _SESSIONS_A_PAGE, _LARGEST_OFFSET),
            purposes=_PURPOSES[purpose],
            text=text.strip(),
            used_only=True,
        )
        return {
            "rows": [self._row(info) for info in found[:_SESSIONS_A_PAGE]],
            "hasMore": len(found) > _SESSIONS_A_PAGE,
        }

    def _row(self, info: SessionInfo) -> Json:
        """A person never finishes, so their result is that of the session as it stands."""
        has_result = info.helped and not info.ended and info.settings.purpose != RECORDING
        passes = self._passes_at(info.id, info.revision) if has_result else None
        return session_json(info) | {"passes": passes}

    def _passes(self, session: str, revision: int) -> bool | None:
        """The revision is there for the cache."""
        # The session or its app may be gone, and the others must still be listed.
        with suppress(BadInput, NoVerdict, Outage, Refusal):
            return self._owner.as_person(session).check().passed
        return None
