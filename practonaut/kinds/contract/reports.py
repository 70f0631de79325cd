"""What a kind provides for the pages of a report: a run's pictures, and words for its changes."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from practonaut.client.owner import Owner
    from practonaut.report.pages.calls import Change
    from practonaut.report.pages.differences import RunDifferences
    from practonaut.report.pages.errors import Error
    from practonaut.report.pages.gallery import Gallery
    from practonaut.report.pages.pictures import FinalState, RunPictures
    from practonaut.v1.history_pb2 import Entry
    from practonaut.worlds.instances import Instance


class KindReports(Protocol):
    """A kind's share of a page. The layout, the numbering and the statistics are general."""

    @property
    def error_meanings(self) -> Mapping[str, str]:
        """One sentence for each class of error that the kind's verdicts can name."""

    def presenter(self, instance: "Instance", owner: "Owner", gallery: "Gallery") -> "Presenter":
        """For all runs of the instance on one page. It stores its pictures in the gallery."""


class Presenter(Protocol):
    """Shows the runs of one instance, and keeps what they share, such as the start's picture."""

    def is_drawn(self, final: "FinalState") -> bool:
        """Whether the gallery has this run's pictures already, so that they take no more room."""

    def outcome(
        self, final: "FinalState", errors: Sequence["Error"]
    ) -> "RunPictures | RunDifferences":
        """How the run's end differs from its start, with its errors marked by their numbers."""

    def narrator(self) -> "Narrator":
        """A new one for each run, at the instance's start."""


class Narrator(Protocol):
    """Puts one run into words. Each entry of the history goes to `describe` or `skip`, in order."""

    def describe(self, entry: "Entry") -> list["Change"]:
        """Moves past the entry, and says what it changed."""

    def skip(self, entry: "Entry") -> None:
        """Moves past an entry that the page does not list."""

    def has_effect(self, entry: "Entry") -> bool:
        """Whether the entry did anything that `describe` would tell."""

    def describe_action(self, name: str, params: Mapping[str, Any]) -> str:
        """What an action asked for, to follow "Tried to". Its name and values may be invalid."""
