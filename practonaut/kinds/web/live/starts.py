"""The rows that sessions start with, and how a session's rows differ from them."""

from hashlib import sha256
from weakref import WeakValueDictionary

from practonaut.history.parts import PartChanges
from practonaut.kinds.web.rows.model import Snapshot, rehash, rows_hash


class StartRows:
    """A world's document, read. All tasks that begin at an app's seed share one."""

    def __init__(self, id: str, document: bytes) -> None:
        snapshot = Snapshot.from_bytes(document)
        # SHA-256 of the document.
        self.id = id
        self.setup = snapshot.setup
        self.parts = snapshot.parts()
        self.hash = rows_hash(self.parts)


_IN_USE: WeakValueDictionary[str, StartRows] = WeakValueDictionary()


def start_id(document: bytes) -> str:
    return sha256(document).hexdigest()


def start_rows(document: bytes) -> StartRows:
    id = start_id(document)
    return _IN_USE.get(id) or _IN_USE.setdefault(id, StartRows(id, document))


class Rows:
    """A session's rows. Only those that differ from the start are held, however many there are."""

    def __init__(self, start: StartRows) -> None:
        self.start = start
        # None for a row of the start that is gone.
        self.difference: dict[str, str | None] = {}
        self.hash = start.hash

    def get(self, id: str) -> str | None:
        return self.difference[id] if id in self.difference else self.start.parts.get(id)

    def apply(self, changes: PartChanges) -> dict[str, str | None]:
        """Returns the changes that reverse these."""
        old = {id: self.get(id) for id in changes}
        for id, row in changes.items():
            if row == self.start.parts.get(id):
                self.difference.pop(id, None)
            else:
                self.difference[id] = row
        self.hash = rehash(self.hash, gone=old, come=changes)
        return old

    def changes_to(self, difference: PartChanges) -> dict[str, str | None]:
        """The changes after which the rows differ from the start in just this way."""
        wanted = {id: self.start.parts.get(id) for id in self.difference} | dict(difference)
        return {id: row for id, row in wanted.items() if row != self.get(id)}
