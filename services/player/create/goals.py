"""The calls that work out a draft's goal, adjust it, and save the task."""

import re
from dataclasses import asdict
from hashlib import sha256

from practonaut.base.errors import BadInput
from practonaut.client.replies import Json
from practonaut.kinds.contract.review import Loosening, Review
from practonaut.services.player.create.drafts import Drafts, draft_json, inputs_digest, messages_in
from practonaut.services.player.kinds import player_of
from practonaut.worlds.recorded import publish_recorded
from practonaut.worlds.stored_drafts import Saved

_FOLDER_NAME = re.compile(r"\w[\w.-]{0,59}")


class GoalCalls:
    """The goal is never stored. It is worked out from the takes and the ticks each time."""

    def __init__(self, drafts: Drafts) -> None:
        self._drafts = drafts

    def amend(
        self, draft: str, ticks: Json, options: Json, loosenings: Json, texts: Json
    ) -> Json | None:
        """Takes only what the person changed, so that two tabs do not undo each other."""
        with self._drafts.lock:
            if not (stored := self._drafts.store.find(draft)) or stored.saved:
                return draft_json(stored) if stored else None
            stored.ticks |= ticks
            stored.options |= options
            stored.loosenings |= {key: Loosening(**one) for key, one in loosenings.items()}
            for field, typed in texts.items():
                stored.write_text(field, typed["text"], seen=typed["seen"])
            self._drafts.store.write(stored)
        return draft_json(stored)

    def forget_overwritten(self, draft: str, field: str, text: str, language: str) -> Json:
        with self._drafts.changing(draft, language) as stored:
            stored.overwritten[field] = [t for t in stored.overwritten.get(field, ()) if t != text]
        return draft_json(stored)

    def review(self, draft: str, language: str) -> Json:
        """`goal` is what `save` must be given, to show that this is what the person saw."""
        stored = self._drafts.get(draft, language)
        answer = {"inputs": inputs_digest(stored), "language": language}
        try:
            work = self._drafts.work_with_takes(stored, language)
            found, goal = player_of(stored.app).create.review(work)
        except BadInput as error:
            return answer | asdict(Review([], problem=str(error))) | {"takes": {}, "goal": ""}
        takes = dict(zip(work.takes, map(asdict, found.takes), strict=True))
        return answer | asdict(found) | {"takes": takes, "goal": _digest(goal)}

    def save(self, draft: str, goal: str, texts: dict[str, str], language: str) -> Json:
        """Saves nothing unless the goal and the texts are those that the page has shown."""
        say = messages_in(language)
        stored = self._drafts.get(draft, language)
        if stored.saved:
            return draft_json(stored)
        if stored.texts != texts:
            raise BadInput(say("create.changed"))
        if not _FOLDER_NAME.fullmatch(stored.name):
            raise BadInput(say("create.bad_name"))
        inputs = inputs_digest(stored)
        work = self._drafts.work_with_takes(stored, language)
        finished = player_of(stored.app).create.finished(work)
        with self._drafts.lock:
            stored = self._drafts.get(draft, language)
            if stored.saved:
                return draft_json(stored)
            is_unchanged = (
                inputs_digest(stored) == inputs and stored.texts == texts and not stored.recording
            )
            if not is_unchanged or _digest(finished.goal) != goal:
                raise BadInput(say("create.changed"))
            folder = work.owner.home.folder("tasks") / stored.name
            if folder.exists():
                raise BadInput(say("create.name_taken", name=stored.name))
            hide_conditions = stored.is_on("hide_conditions")
            publish_recorded(finished.task, folder, hide_conditions=hide_conditions)
            prompt = finished.task.instance.world.prompt
            stored.saved = Saved(folder=str(folder), prompt=prompt, sentences=finished.sentences)
            self._drafts.store.write(stored)
        return draft_json(stored)


def _digest(goal: bytes) -> str:
    return sha256(goal).hexdigest()
