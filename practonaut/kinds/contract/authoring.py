"""What a kind provides for making a task from sessions in which somebody did the job."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from practonaut.client.owner import Owner
    from practonaut.v1.host_pb2 import Record
    from practonaut.worlds.formats import Oracle, WorldFile
    from practonaut.worlds.instances import Instance


@dataclass(frozen=True)
class Leeway:
    """Where the goal asks for less than the author did.

    A value is named by its column, as "body", "notes.body" or, in one condition, "c2.body".
    """

    free: tuple[str, ...] = ()
    # Any value but an empty one.
    filled: tuple[str, ...] = ()
    ignore_case: tuple[str, ...] = ()
    # Each is a column and a text: the value need only contain it, or may be it instead.
    contains: tuple[tuple[str, str], ...] = ()
    alternatives: tuple[tuple[str, str], ...] = ()
    # Likewise: it may be anything that does not contain the text.
    lacks: tuple[tuple[str, str], ...] = ()
    # Conditions, by their id or their table, that are allowed but not asked for.
    optional: tuple[str, ...] = ()


@dataclass(frozen=True)
class Choices:
    """What the author says about a new task, beside doing it."""

    name: str
    title: str
    prompt: str
    language: str = "en"
    leeway: Leeway = Leeway()
    # A set, if there are several. By default, what the first session gave to `finish`.
    answers: tuple[str, ...] = ()
    impossible: bool = False
    # The answers are texts, also where they look like numbers, as the version 3.10 does.
    text_answer: bool = False
    # Each is a column and a value. The job is about every row of the start that has all of `each`
    # and none of `unless`, so that it can be about other rows in a variant.
    each: tuple[tuple[str, str], ...] = ()
    unless: tuple[tuple[str, str], ...] = ()
    # Recordings of wrong attempts, by what is wrong with them.
    near_misses: Mapping[str, "Record"] = field(default_factory=dict)


@dataclass(frozen=True)
class RecordedTask:
    """A task that is ready to be saved, and what its author should know."""

    instance: "Instance"
    # What the first session changed, in words.
    changes: Sequence[str] = ()
    notes: Sequence[str] = ()
    # Lines of TOML that are proposed for the app's profile.
    profile: Sequence[str] = ()
    # Texts to put into the task's folder, by their file name.
    files: Mapping[str, str] = field(default_factory=dict)


class KindAuthoring(Protocol):
    def task_from(
        self, records: Sequence["Record"], choices: Choices, owner: "Owner"
    ) -> RecordedTask:
        """The sessions have one app and one start. The reference is made from the first.

        Raises `BadInput` unless the reference passes in a fresh session and the probes fail.
        """

    def marked(
        self, file: "WorldFile", task: "Instance", rewritten: Sequence[str]
    ) -> tuple["WorldFile", "Oracle"]:
        """The task's files, ready for the `labels` that `file` has just been given.

        `rewritten` are the columns in which a variant changes the start.
        """
