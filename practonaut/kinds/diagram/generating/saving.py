"""Adds tasks to a user's folder, and leaves all else in it as it is."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from practonaut.base.errors import BadInput, Unavailable
from practonaut.kinds.diagram.traits import traits_of
from practonaut.runtime.home import Home
from practonaut.worlds.formats import Wording
from practonaut.worlds.instances import Instance, save

_READ_ONLY = 0o444


class OutputFolder:
    """A folder for tasks that all start from one drawing. It is made when the first is added."""

    def __init__(self, root: Path, app: str) -> None:
        if root.exists() and not root.is_dir():
            raise BadInput(f"{root} is a file. Name a folder for the tasks.")
        self._root = root
        self._start_file = Path("world", f"start{traits_of(app).extension}")
        # The copy of the drawing that later tasks link to.
        self._shared: Path | None = None
        self._lock = Lock()

    def has_task(self, name: str) -> bool:
        return (self._root / name / "world/world.json").is_file()

    def is_taken(self, name: str) -> bool:
        return os.path.lexists(self._root / name)

    def add(self, name: str, instance: Instance, translations: Mapping[str, Wording]) -> None:
        """Whole or not at all."""
        folder = self._root / name
        try:
            self._root.mkdir(parents=True, exist_ok=True)
            with self._lock, TemporaryDirectory(prefix=".draft-", dir=self._root) as temporary:
                draft = Path(temporary, name)
                save(instance, draft, named=False, translations=translations)
                is_linked = self._link(draft / self._start_file)
                draft.rename(folder)
                if not is_linked:
                    self._shared = folder / self._start_file
        except OSError as error:
            raise Unavailable(f"Cannot write {folder}: {error.strerror}.") from None
        Home.default().remember(folder)

    def _link(self, start: Path) -> bool:
        """Replaces the file by a hard link to the shared copy, if the file system allows that."""
        with suppress(OSError):
            # An edit in place would change every task that shares the file.
            start.chmod(_READ_ONLY)
            if self._shared:
                link = start.with_name("link")
                link.hardlink_to(self._shared)
                link.replace(start)
                return True
        return False
