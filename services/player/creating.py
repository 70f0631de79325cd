"""The page's calls for making a task. A call that changes a draft answers with the whole of it."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from hashlib import sha256

from practonaut.base import limits
from practonaut.base.catalogue import LANGUAGES
from practonaut.base.errors import BadInput
from practonaut.client.owner import Owner
from practonaut.client.replies import Json
from practonaut.kinds import APPS
from practonaut.kinds.diagram.apps import blank_document
from practonaut.kinds.diagram.authoring.drafts import (
    Draft,
    NoTask,
    Options,
    Swapped,
    draft_from,
    finished,
    write_task,
)
from practonaut.kinds.diagram.authoring.messages import messages_in
from practonaut.kinds.diagram.authoring.review import Review, review
from practonaut.kinds.diagram.authoring.stored_drafts import (
    START,
    DraftStore,
    Recording,
    Saved,
    StoredDraft,
    new_id,
)
from practonaut.kinds.diagram.goals.sentences import findings
from practonaut.services.player.failures import in_language
from practonaut.services.player.uploads import read_upload, require_one_app
from practonaut.v1.goal_pb2 import Goal
from practonaut.v1.host_pb2 import RECORDING, Settings
from practonaut.v1.world_pb2 import World

_FOLDER_NAME = re.compile(r"\w[\w.-]{0,59}")
_MOST_TAKES = 2
# The task that the session of a take is listed under.
_TASK_OF_A_TAKE = "draft"


class Creating:
    """`draft` is a draft's id. Any call on a draft may come twice, or from two tabs at once."""

    def __init__(self, owner: Owner) -> None:
        self._owner = owner
        self._store = DraftStore(owner.home)
        self._lock = threading.Lock()

    def drafts(self) -> Json:
        """What Create's first screen shows."""
        self._sweep()
        unfinished = [_shown(stored) for stored in self._store.unfinished()]
        return {"drafts": unfinished, "apps": [*APPS], "most_bytes": limits.DOCUMENT_BYTES}

    def draft(self, draft: str) -> Json | None:
        stored = self._store.find(draft)
        return _shown(stored) if stored else None

    def begin_blank(self, app: str) -> str:
        return self._begin(StoredDraft(app=app), blank_document(app))

    def begin_from(self, file: Json, language: str) -> str:
        start = read_upload(file, language)
        return self._begin(StoredDraft(app=start.app, start_name=start.name), start.document)

    def begin_from_two(self, before: Json, after: Json, backwards: bool, language: str) -> str:
        start, take = read_upload(before, language), read_upload(after, language)
        require_one_app(start, take, language)
        options = Options("draft", "Draft", language=language, backwards=backwards)
        with _explained(language, advice="create.choose_others"):
            draft_from(start.app, start.document, take.document, options, self._owner)
        stored = StoredDraft(app=start.app, start_name=start.name)
        return self._begin(stored, start.document, take.document)

    def discard(self, draft: str) -> None:
        with self._lock:
            if stored := self._store.find(draft):
                self._store.delete(stored)
                self._release(stored.recording)

    def record_take(self, draft: str, replaces: str | None, language: str) -> Json:
        with self._changing(draft, language) as stored:
            has_room = replaces in stored.takes or len(stored.takes) < _MOST_TAKES
            if has_room and not stored.recording:
                stored.recording = self._recording(stored, replaces)
        return _shown(stored)

    def finish_take(
        self, draft: str, session: str, revision: int, document: str, language: str
    ) -> Json:
        """`document` is the session's drawing at that revision. One with no task stays open."""
        say, stored = messages_in(language), self._found(draft, language)
        if not _is_recording(stored, session):
            return _shown(stored)
        with _explained(language, advice="create.carry_on"):
            self._proposal(stored, document.encode(), language)
        with self._changing(draft, language) as stored:
            if stored.recording and _is_recording(stored, session):
                if self._owner.info(session).revision != revision:
                    raise BadInput(say("create.take_changed"))
                self._store.add_drawing(stored, take := new_id(), document.encode())
                stored.add_take(take, replacing=stored.recording.replaces)
                stored.recording = None
        return _shown(stored)

    def cancel_take(self, draft: str, session: str, language: str) -> Json:
        with self._changing(draft, language) as stored:
            if _is_recording(stored, session):
                stored.recording = None
        return _shown(stored)

    def remove_take(self, draft: str, take: str, language: str) -> Json:
        with self._changing(draft, language) as stored:
            stored.remove_take(take)
        return _shown(stored)

    def base_on_take(self, draft: str, take: str, language: str) -> Json:
        with self._changing(draft, language) as stored:
            if take in stored.takes:
                stored.based_on = take
        return _shown(stored)

    def take_document(self, draft: str, take: str, language: str) -> str:
        stored = self._found(draft, language)
        if take not in stored.takes:
            raise BadInput(messages_in(language)("create.changed"))
        with _explained(language, advice="create.change_the_goal"):
            return self._store.drawing(stored, take).decode()

    def amend(self, draft: str, ticks: Json, options: Json, texts: Json) -> Json | None:
        """Takes only what the person changed, so that two tabs do not undo each other."""
        with self._lock:
            if not (stored := self._store.find(draft)) or stored.saved:
                return self.draft(draft)
            stored.ticks |= ticks
            stored.layout = options.get("layout", stored.layout)
            stored.free_layout = options.get("free_layout", stored.free_layout)
            for field, typed in texts.items():
                stored.write_text(field, typed["text"], seen=typed["seen"])
            self._store.write(stored)
        return _shown(stored)

    def forget_overwritten(self, draft: str, field: str, text: str, language: str) -> Json:
        with self._changing(draft, language) as stored:
            stored.overwritten[field] = [t for t in stored.overwritten.get(field, ()) if t != text]
        return _shown(stored)

    def review(self, draft: str, language: str) -> Json:
        """`goal` is what `save` must be given, to show that this is what the person saw."""
        stored = self._found(draft, language)
        answer = {"inputs": _inputs(stored), "language": language}
        try:
            with _explained(language, advice="create.change_the_goal"):
                base, found = self._reviewed(stored, language)
        except BadInput as error:
            return answer | asdict(Review([], problem=str(error))) | {"takes": {}, "goal": ""}
        found.notes = [in_language(note, language) for note in found.notes]
        takes = dict(zip(_base_first(stored), map(asdict, found.takes), strict=True))
        return answer | asdict(found) | {"takes": takes, "goal": _digest(base.world.goal)}

    def save(self, draft: str, goal: str, texts: dict[str, str], language: str) -> Json:
        """Saves nothing unless the goal and the texts are those that the page has shown."""
        say, stored = messages_in(language), self._found(draft, language)
        if stored.saved:
            return _shown(stored)
        name, inputs = texts["name"].strip(), _inputs(stored)
        if not _FOLDER_NAME.fullmatch(name):
            raise BadInput(say("create.bad_name"))
        with _explained(language, advice="create.change_the_goal"):
            base, found = self._reviewed(stored, language)
            base.options = replace(base.options, name=name, title=texts["title"].strip() or name)
            instance = None if found.problem else finished(base, self._owner)
        with self._lock:
            stored = self._found(draft, language)
            if stored.saved:
                return _shown(stored)
            is_unchanged = (_inputs(stored), stored.texts, stored.recording) == (
                inputs,
                texts,
                None,
            )
            if not (instance and is_unchanged and _digest(instance.world.goal) == goal):
                raise BadInput(found.problem or say("create.changed"))
            folder = self._owner.home.folder("tasks") / name
            if folder.exists():
                raise BadInput(say("create.name_taken", name=name))
            write_task(instance, base, folder)
            sentences = {one: [f.text for f in findings(base.cast, one)] for one in LANGUAGES}
            stored.saved = Saved(
                folder=str(folder), prompt=instance.world.prompt, sentences=sentences
            )
            self._store.write(stored)
        return _shown(stored)

    def _begin(self, stored: StoredDraft, start: bytes, take: bytes | None = None) -> str:
        with self._lock:
            self._store.add_drawing(stored, START, start)
            if take is None:
                stored.recording = self._recording(stored, None)
            else:
                self._store.add_drawing(stored, id := new_id(), take)
                stored.add_take(id)
            self._store.write(stored)
        return stored.id

    def _found(self, draft: str, language: str) -> StoredDraft:
        if stored := self._store.find(draft):
            return stored
        raise BadInput(messages_in(language)("create.gone"))

    @contextmanager
    def _changing(self, draft: str, language: str) -> Iterator[StoredDraft]:
        """Writes the draft afterwards, and only then deletes a session that it has let go of."""
        with self._lock:
            stored = self._found(draft, language)
            if stored.saved:
                raise BadInput(messages_in(language)("create.saved_already"))
            held = stored.recording
            yield stored
            self._store.write(stored)
            if held != stored.recording:
                self._release(held)

    def _recording(self, stored: StoredDraft, replaces: str | None) -> Recording:
        start = self._store.drawing(stored, START)
        world = World(task=_TASK_OF_A_TAKE, app=stored.app, document=start)
        session = self._owner.open(world, Settings(purpose=RECORDING))
        return Recording(session=session.id, replaces=replaces)

    def _release(self, recording: Recording | None) -> None:
        if recording:
            # It may be gone already.
            with suppress(BadInput):
                self._owner.delete(recording.session)

    def _sweep(self) -> None:
        """Deletes what a crash has left between two steps."""
        sessions = self._owner.sessions(purposes=[RECORDING])
        with self._lock:
            self._store.sweep()
            held = self._store.held_sessions()
            for info in sessions:
                if info.task == _TASK_OF_A_TAKE and not info.parent and info.id not in held:
                    self._release(Recording(session=info.id))

    def _proposal(self, stored: StoredDraft, take: bytes, language: str) -> Draft:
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
        start = self._store.drawing(stored, START)
        return draft_from(stored.app, start, take, options, self._owner)

    def _reviewed(self, stored: StoredDraft, language: str) -> tuple[Draft, Review]:
        documents = [self._store.drawing(stored, take) for take in _base_first(stored)]
        takes = [self._proposal(stored, document, language) for document in documents]
        if not takes:
            raise NoTask(messages_in(language)("create.no_take"))
        return takes[0], review(takes, stored.ticks, self._owner)


@contextmanager
def _explained(language: str, *, advice: str) -> Iterator[None]:
    """Words a failure for the page: in its language, by its controls, and with what to do."""
    say = messages_in(language)
    try:
        yield
    except Swapped:
        raise BadInput(say("create.swapped")) from None
    except NoTask as error:
        raise BadInput(f"{error} {say(advice)}") from None
    except BadInput as error:
        reason = in_language(str(error), language)
        raise BadInput(say("create.failed", advice=say(advice), reason=reason)) from None
    except FileNotFoundError:
        # Another call has removed the take meanwhile, or saved the draft.
        raise BadInput(say("create.changed")) from None


def _is_recording(stored: StoredDraft, session: str) -> bool:
    return stored.recording is not None and stored.recording.session == session


def _base_first(stored: StoredDraft) -> list[str]:
    return sorted(stored.takes, key=lambda take: take != stored.based_on)


def _shown(stored: StoredDraft) -> Json:
    return stored.model_dump() | {"inputs": _inputs(stored)}


def _inputs(stored: StoredDraft) -> str:
    """Changes whenever the goal may have. Words of place in the prompt become conditions."""
    fields = {"takes", "based_on", "layout", "free_layout", "ticks"}
    inputs = stored.model_dump_json(include=fields) + stored.texts["prompt"]
    return sha256(inputs.encode()).hexdigest()


def _digest(goal: Goal) -> str:
    return sha256(goal.SerializeToString(deterministic=True)).hexdigest()
