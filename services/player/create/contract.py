"""What a kind of app provides to Create."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from practonaut.client.owner import Owner
from practonaut.client.replies import Json
from practonaut.kinds.contract.authoring import RecordedTask
from practonaut.kinds.contract.review import Review
from practonaut.worlds.stored_drafts import StoredDraft


@dataclass(frozen=True)
class Work:
    """A draft with its files."""

    stored: StoredDraft
    start: bytes
    # By their ids. The one that the goal is made from comes first.
    takes: dict[str, bytes]
    language: str
    owner: Owner


class FinishedTake(NamedTuple):
    file: bytes
    # Of the session, when the take was read from it.
    revision: int


class ReviewedGoal(NamedTuple):
    review: Review
    # Any bytes that differ whenever the goal does.
    goal: bytes


class FinishedTask(NamedTuple):
    task: RecordedTask
    goal: bytes
    # The goal, by language.
    sentences: dict[str, list[str]]


class KindCreate(Protocol):
    """Its failures are in the work's language."""

    def take_from(self, work: Work, session: str, shown: Json) -> FinishedTake:
        """`shown` comes from the kind's page code. Raises `BadInput` if recording must go on."""

    def review(self, work: Work) -> ReviewedGoal: ...

    def finished(self, work: Work) -> FinishedTask:
        """Raises `BadInput` unless the task passes its self-checks."""
