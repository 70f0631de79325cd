"""What the checker needs of a kind of app."""

from typing import Protocol

from practonaut.v1.history_pb2 import Entry, Start
from practonaut.v1.verdict_pb2 import Verdict


class Replay(Protocol):
    """The app's state, rebuilt from a history one entry at a time.

    Each method raises `NoVerdict` if the history does not agree with what it has rebuilt.
    """

    @property
    def size(self) -> int:
        """How many items the state has. It limits how many replays are kept in memory."""

    def apply(self, entry: Entry) -> None:
        """Takes the next entry. Its number and its link have been checked."""

    def catch_up(self) -> None:
        """Before a check in mid-attempt: does any work that `apply` has put off."""

    def confirm(self, export: bytes | None) -> None:
        """Before a final verdict: compares the rebuilt state with the app's own export."""

    def verdict(self, language: str, *, trace: bool) -> Verdict:
        """On the last state. With `trace`, each error names the entry that caused it."""


class Judge(Protocol):
    """Judges by one world's goal. It is only made for a goal that has shown that it can fail."""

    def verdict_on_file(self, document: bytes, *, every_error: bool) -> Verdict:
        """On a document in the app's own format. Raises `BadInput` if it cannot be read."""

    def replay(self, start: Start) -> Replay:
        """Raises `NoVerdict` unless the start is the state that the world begins in."""
