"""What a kind provides for reading, writing and generating tasks."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple, Protocol

if TYPE_CHECKING:
    from practonaut.v1.world_pb2 import World
    from practonaut.worlds.formats import Oracle, WorldFile


class UngivenValue(NamedTuple):
    """A value that a goal demands, and that an agent with only the prompt would have to guess."""

    # The id of the condition, and its field or column that holds the value.
    condition: str
    field: str
    value: str
    # What is demanded, and then how to free it, as sentences.
    text: str
    advice: str

    def __str__(self) -> str:
        return f"{self.text} {self.advice}"


class Family(NamedTuple):
    """What is known of a generated family without its generator, or its app."""

    app: str
    # By language.
    titles: Mapping[str, str]


class KindTasks(Protocol):
    """The parts of a task that depend on its kind: the start, the goal and an answer's file.

    A method that reads a user's file raises `BadInput` if the file is at fault.
    """

    # The generated families, by name. The generators belong in the kind's `families` folder,
    # which the seal hides from agents.
    families: Mapping[str, Family]
    # The "format" of its `world.json`, and of the histories and reports that hold its sessions.
    file_format: int
    # Whether a valid task has a near miss for each condition. If not, the checker's probes do.
    needs_near_misses: bool

    def generate(
        self, task: str, family: str, size: int, seed: int, language: str
    ) -> tuple["World", "Oracle"]:
        """One instance of a family, named `task`. The same arguments give the same instance."""

    def read_start_and_goal(
        self,
        folder: Path,
        file: "WorldFile",
        labels: Mapping[str, str],
        oracle: "Oracle | None",
        start: bytes | None = None,
    ) -> "World":
        """A world that holds only the start and the goal, read from a task's `world` folder.

        `labels` is the variant: what each label of the files becomes. `start` stands in for a
        start that does not lie in the folder. Raises `StaleTask` if the goal does not fit the app.
        """

    def default_start(self, app: str) -> bytes:
        """The document of a session without a task. It installs the app first, if need be."""

    def instance_hash(self, world: "World") -> str:
        """Equal for two worlds that set an agent the same task."""

    def relabel_oracle(self, oracle: "Oracle", labels: Mapping[str, str]) -> "Oracle":
        """The oracle for a variant."""

    def write_start(self, world: "World", folder: Path) -> None:
        """Writes the start into a task's `world` folder."""

    def goal_fields(self, world: "World") -> dict[str, Any]:
        """The fields of `world.json` that hold the goal."""

    def validate_start(self, world: "World") -> None:
        """Raises `BadInput` if the app opens the start, but an agent could not work on it."""

    def ungiven_values(self, world: "World", language: str = "en") -> list[UngivenValue]:
        """What the goal demands, though neither the prompt nor the start gives it."""

    def read_document(self, app: str, file: bytes) -> bytes:
        """The document in a file that the app saved or exported."""

    def read_answer(self, world: "World", file: bytes) -> bytes:
        """As `read_document`, but it also refuses a flaw that the task's start does not have."""

    def could_show_an_answer(self, name: str, head: bytes, file: BinaryIO) -> bool:
        """Whether the seal must hide a file, because it holds the state of one of the kind's apps.

        `head` is the start of `file`, without zero bytes, byte order mark or leading space.
        """
