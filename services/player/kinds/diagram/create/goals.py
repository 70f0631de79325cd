"""The calls that work out a draft's goal, adjust it, and save the task."""

import re
from dataclasses import asdict, replace
from hashlib import sha256

from practonaut.base.catalogue import LANGUAGES
from practonaut.base.errors import BadInput
from practonaut.client.owner import Owner
from practonaut.client.replies import Json
from practonaut.kinds.diagram.authoring.drafts import (
    Draft,
    NoTask,
    finished,
    write_task,
)
from practonaut.kinds.diagram.authoring.messages import messages_in
from practonaut.kinds.diagram.authoring.review import Review, review
from practonaut.kinds.diagram.authoring.stored_drafts import (
    Saved,
    StoredDraft,
)
from practonaut.kinds.diagram.goals.sentences import findings
from practonaut.services.player.kinds.diagram.create.drafts import Drafts, draft_json, inputs_digest
from practonaut.services.player.kinds.diagram.create.failures import explaining
from practonaut.services.player.kinds.diagram.failures import in_language
from practonaut.v1.goal_pb2 import Goal

_FOLDER_NAME = re.compile(r"\w[\w.-]{0,59}")


class GoalCalls:
    """The goal is never stored. It is worked out from the takes and the ticks each time."""

    def __init__(self, owner: Owner, drafts: Drafts) -> None:
        self._owner = owner
        self._drafts = drafts

    def amend(self, draft: str, ticks: Json, options: Json, texts: Json) -> Json | None:
        """Takes only what the person changed, so that two tabs do not undo each other."""
        with self._drafts.lock:
            if not (stored := self._drafts.store.find(draft)) or stored.saved:
                return draft_json(stored) if stored else None
            stored.ticks |= ticks
            stored.layout = options.get("layout", stored.layout)
            stored.free_layout = options.get("free_layout", stored.free_layout)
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
            with explaining(language, advice="create.change_the_goal"):
                base, found = self._reviewed(stored, language)
        except BadInput as error:
            return answer | asdict(Review([], problem=str(error))) | {"takes": {}, "goal": ""}
        found.notes = [in_language(note, language) for note in found.notes]
        takes = dict(zip(_base_first(stored), map(asdict, found.takes), strict=True))
        return answer | asdict(found) | {"takes": takes, "goal": _digest(base.world.goal)}

    def save(self, draft: str, goal: str, texts: dict[str, str], language: str) -> Json:
        """Saves nothing unless the goal and the texts are those that the page has shown."""
        say = messages_in(language)
        stored = self._drafts.get(draft, language)
        if stored.saved:
            return draft_json(stored)
        name = texts["name"].strip()
        inputs = inputs_digest(stored)
        if not _FOLDER_NAME.fullmatch(name):
            raise BadInput(say("create.bad_name"))
        with explaining(language, advice="create.change_the_goal"):
            base, found = self._reviewed(stored, language)
            base.options = replace(base.options, name=name, title=texts["title"].strip() or name)
            instance = None if found.problem else finished(base, self._owner)
        with self._drafts.lock:
            stored = self._drafts.get(draft, language)
            if stored.saved:
                return draft_json(stored)
            is_unchanged = (
                inputs_digest(stored) == inputs and stored.texts == texts and not stored.recording
            )
            if not (instance and is_unchanged and _digest(instance.world.goal) == goal):
                raise BadInput(found.problem or say("create.changed"))
            folder = self._owner.home.folder("tasks") / name
            if folder.exists():
                raise BadInput(say("create.name_taken", name=name))
            write_task(instance, base, folder)
            sentences = {one: [f.text for f in findings(base.resolved, one)] for one in LANGUAGES}
            stored.saved = Saved(
                folder=str(folder), prompt=instance.world.prompt, sentences=sentences
            )
            self._drafts.store.write(stored)
        return draft_json(stored)

    def _reviewed(self, stored: StoredDraft, language: str) -> tuple[Draft, Review]:
        documents = [self._drafts.store.drawing(stored, take) for take in _base_first(stored)]
        takes = [self._drafts.proposal(stored, document, language) for document in documents]
        if not takes:
            raise NoTask(messages_in(language)("create.no_take"))
        return takes[0], review(takes, stored.ticks, self._owner)


def _base_first(stored: StoredDraft) -> list[str]:
    return sorted(stored.takes, key=lambda take: take != stored.based_on)


def _digest(goal: Goal) -> str:
    return sha256(goal.SerializeToString(deterministic=True)).hexdigest()
