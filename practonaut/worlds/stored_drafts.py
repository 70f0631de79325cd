"""Unfinished tasks, kept in the home: a folder each, with `draft.json`, its start and its takes."""

import re
import secrets
import shutil
import time
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from practonaut.base.errors import BadInput
from practonaut.base.files import write_file
from practonaut.kinds.contract.review import Loosening
from practonaut.runtime.home import Home

START = "start"
_ID = re.compile(r"[0-9a-f]{16}")
_RECORD = "draft.json"


def new_id() -> str:
    return secrets.token_hex(8)


class Recording(BaseModel):
    """A take that is under way. Its session holds what has been done."""

    session: str
    # The take that it will stand in for, once it is done.
    replaces: str | None = None


class Saved(BaseModel):
    """The task that a finished draft became."""

    folder: str
    prompt: str
    # The goal, by language.
    sentences: dict[str, list[str]]


class StoredDraft(BaseModel):
    """The content of `draft.json`. A take is one recording of the author doing the job."""

    id: str = Field(default_factory=new_id)
    app: str
    # The file that it starts from. A blank board or a web app has none.
    start_name: str = ""
    version: int = 0
    # In milliseconds since the epoch.
    changed: int = 0
    # Each id names a file in the draft's folder.
    takes: list[str] = []
    # The take that the goal is made from. The other only confirms it.
    based_on: str | None = None
    recording: Recording | None = None
    # Switches, such as "layout". One that is not there is off.
    options: dict[str, bool] = {}
    # By the condition's key. One that the person has not touched has no entry.
    ticks: dict[str, bool] = {}
    # By the value's key.
    loosenings: dict[str, Loosening] = {}
    texts: dict[str, str] = {"name": "", "title": "", "prompt": "", "answer": ""}
    # What one tab typed, and another then typed over without having seen it.
    overwritten: dict[str, list[str]] = {}
    saved: Saved | None = None

    @property
    def name(self) -> str:
        return self.texts["name"].strip()

    @property
    def title(self) -> str:
        return self.texts["title"].strip() or self.name

    @property
    def prompt(self) -> str:
        return self.texts["prompt"].strip()

    def is_on(self, option: str) -> bool:
        return self.options.get(option, False)

    def write_text(self, field: str, text: str, *, seen: str) -> None:
        """`seen` is what the field held for whoever typed this."""
        held = self.texts[field]
        if held != seen and held not in text:
            self.overwritten.setdefault(field, []).append(held)
        self.texts[field] = text

    def add_take(self, take: str, *, replacing: str | None = None) -> None:
        if replacing in self.takes:
            self.takes[self.takes.index(replacing)] = take
        else:
            self.takes.append(take)
        if self.based_on not in self.takes:
            self.based_on = take

    def remove_take(self, take: str) -> None:
        self.takes = [one for one in self.takes if one != take]
        if self.based_on == take:
            self.based_on = next(iter(self.takes), None)


class DraftStore:
    """The drafts of a home. Each write is atomic, but two callers must not edit one at once."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def find(self, id: str) -> StoredDraft | None:
        if not _ID.fullmatch(id):
            return None
        file = self._folder(id) / _RECORD
        try:
            return StoredDraft.model_validate_json(file.read_bytes())
        except FileNotFoundError:
            return None
        except ValidationError:
            raise BadInput(f"{file} is damaged. Delete it to discard that draft.") from None

    def unfinished(self) -> list[StoredDraft]:
        """The last changed comes first."""
        found = (self.find(folder.name) for folder in self._home.folder("drafts").iterdir())
        drafts = [draft for draft in found if draft and not draft.saved]
        return sorted(drafts, key=lambda draft: draft.changed, reverse=True)

    def held_sessions(self) -> set[str]:
        return {draft.recording.session for draft in self.unfinished() if draft.recording}

    def file(self, draft: StoredDraft, name: str) -> bytes:
        """`name` is `START`, or the id of a take."""
        return (self._folder(draft.id) / name).read_bytes()

    def add_file(self, draft: StoredDraft, name: str, document: bytes) -> None:
        write_file(self._folder(draft.id) / name, document)

    def write(self, draft: StoredDraft) -> None:
        """Then deletes the files that it no longer needs."""
        draft.version += 1
        draft.changed = time.time_ns() // 1_000_000
        write_file(self._folder(draft.id) / _RECORD, draft.model_dump_json())
        needed = {_RECORD} if draft.saved else {_RECORD, START, *draft.takes}
        for file in self._folder(draft.id).iterdir():
            if file.name not in needed:
                file.unlink()

    def delete(self, draft: StoredDraft) -> None:
        (self._folder(draft.id) / _RECORD).unlink()
        self.sweep()

    def sweep(self) -> None:
        """Deletes the folders that hold no draft, such as one that a crash left half made."""
        for folder in self._home.folder("drafts").iterdir():
            if _ID.fullmatch(folder.name) and not (folder / _RECORD).exists():
                shutil.rmtree(folder)

    def _folder(self, id: str) -> Path:
        return self._home.folder("drafts") / id
