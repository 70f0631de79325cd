"""The page's calls on one session."""

import shlex
from contextlib import suppress

from practonaut.base.errors import BadInput
from practonaut.client.owner import Owner
from practonaut.client.replies import Json, session_json, verdict_json
from practonaut.history.parts import patch_from_json
from practonaut.kinds import kind_of
from practonaut.services.player.kinds import player_of
from practonaut.services.player.opening import instance_in, source_of


class SessionCalls:
    """Acts as the person. A call that changes the session answers with the new revision."""

    def __init__(self, owner: Owner) -> None:
        self._owner = owner

    def session(self, session: str, language: str) -> Json:
        """All that does not change. The entries come over the watch socket."""
        record = self._owner.record(session)
        info = record.info
        kind = kind_of(info.app)
        task = info.task
        is_translatable = False
        # The session can be shown all the same if its task has gone, or if it is a recording.
        with suppress(BadInput):
            task, _ = source_of(self._owner, info)
            available = instance_in(task, info.settings.seed, language).world.language
            is_translatable = available == language and language != info.language
        variant = f"seed{info.settings.seed}-{info.language}"
        file = f"{info.task.rpartition('/')[2]}-{variant}{kind.facts(info.app).extension}"
        options = ["--seed", str(info.settings.seed), "--lang", info.language]
        return {
            "kind": kind.name,
            "info": session_json(info),
            "prompt": record.world.prompt,
            "file": file if kind.facts(info.app).has_files else None,
            "checkCommand": shlex.join(["practonaut", "check", task, file, *options]),
            "isTranslatable": is_translatable,
            **player_of(info.app).start_json(record, language),
        }

    def act(self, session: str, name: str, params: Json) -> int:
        return self._owner.as_person(session).act(name, params).revision

    def edit(self, session: str, patch: Json, base: int, request: str) -> int:
        return self._owner.edit(session, patch_from_json(patch), base, request).revision

    def undo(self, session: str) -> int:
        return self._owner.as_person(session).undo().revision

    def reset(self, session: str) -> int:
        return self._owner.as_person(session).reset().revision

    def check(self, session: str, language: str) -> Json:
        verdict = self._owner.as_person(session).check(language=language)
        return verdict_json(verdict) | {"language": language}
