"""Where a web session's state lives on disk. It outlasts engines, and goes with the session."""

import fcntl
import os
import secrets
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import orjson

from practonaut.base.files import write_file
from practonaut.runtime.home import Home

# Long enough for any new folder to have been locked, or given to its session.
_UNCLAIMED_SECONDS = 600
_TEMPORARY_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Folder:
    """An app's state with the browser's. A frozen seed is such a folder too."""

    path: Path

    @property
    def state(self) -> Path:
        """What the app knows as `{state}`."""
        return self.path / "state"

    @property
    def notes(self) -> Path:
        """Small files that say how far the session has got. See `note`."""
        return self.path / "notes"

    def browser_state(self) -> dict[str, Any] | None:
        """Cookies and storage."""
        file = self.path / "browser.json"
        return orjson.loads(file.read_bytes()) if file.exists() else None

    def save_browser_state(self, saved: dict[str, Any] | None) -> None:
        write_file(self.path / "browser.json", orjson.dumps(saved))

    def note(self, name: str) -> str:
        """What `write_note` left under this name, or nothing."""
        try:
            return (self.notes / name).read_text()
        except FileNotFoundError:
            return ""

    def write_note(self, name: str, text: str) -> None:
        write_file(self.notes / name, text)

    def clear_notes(self) -> None:
        shutil.rmtree(self.notes, ignore_errors=True)

    def hold(self, holder: str) -> IO[str]:
        """Claims the folder until the returned file is closed, or this process ends."""
        self.path.mkdir(parents=True, exist_ok=True)
        lock = (self.path / "lock").open("w")
        print(holder, end="", file=lock, flush=True)
        fcntl.flock(lock, fcntl.LOCK_EX)
        return lock

    @property
    def holder(self) -> str:
        """The name of the engine that runs the app on this folder, or nothing."""
        with suppress(FileNotFoundError), (self.path / "lock").open() as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return lock.read()
        return ""

    def remove(self) -> None:
        remove_tree(self.path)


class Folders:
    """The folders of a home's web sessions.

    A server is started on a folder before its session exists, and may outlast that session. So
    folders have names of their own, and each session has a link to its folder.
    """

    def __init__(self, home: Home) -> None:
        self._folders = home.root / "web" / "folders"
        self._links = home.root / "web" / "sessions"

    def new(self) -> Folder:
        return Folder(self._folders / secrets.token_hex(8))

    def of(self, session: str) -> Folder | None:
        try:
            return Folder(self._folders / (self._links / session).readlink().name)
        except FileNotFoundError:
            return None

    def assign(self, session: str, folder: Folder) -> None:
        """In one step, so that after a crash the session has its old folder or its new one."""
        self._links.mkdir(parents=True, exist_ok=True)
        draft = self._links / f".{folder.path.name}"
        draft.unlink(missing_ok=True)
        draft.symlink_to(os.path.relpath(folder.path, self._links))
        draft.replace(self._links / session)

    def unassign(self, session: str) -> None:
        (self._links / session).unlink(missing_ok=True)

    def remove(self, session: str) -> None:
        if folder := self.of(session):
            self.unassign(session)
            folder.remove()

    def sweep(self) -> None:
        """Removes the folders that a crash has left, and those of abandoned bench runs."""
        sessions = {self.of(link.name): link.name for link in self._links.glob("[!.]*")}
        for folder in map(Folder, self._folders.glob("*")):
            with suppress(FileNotFoundError):
                if folder.holder:
                    continue
                if folder not in sessions:
                    if _age(folder.path) > _UNCLAIMED_SECONDS:
                        folder.remove()
                elif folder.note("temporary") and _age(folder.notes) > _TEMPORARY_SECONDS:
                    self.remove(sessions[folder])


def remove_tree(path: Path) -> None:
    """Also removes the read-only folders that some apps make."""
    shutil.rmtree(path, ignore_errors=True)
    if path.exists():
        for parent, folders, _ in os.walk(path):
            for folder in (Path(parent, name) for name in folders):
                if not folder.is_symlink():
                    folder.chmod(0o700)
        shutil.rmtree(path, ignore_errors=True)


def _age(path: Path) -> float:
    return time.time() - path.stat().st_mtime
