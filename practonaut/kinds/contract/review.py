"""What a person is shown of a goal that is proposed from their takes, and how they loosen it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

# "filled" is any value but an empty one. "contains" and "also" come with texts.
Way = Literal["proposed", "free", "filled", "contains", "also"]


@dataclass(frozen=True)
class Loosening:
    """What the person accepts in place of one value."""

    way: Way = "proposed"
    # One text a line.
    text: str = ""
    ignore_case: bool = False

    def texts_for(self, way: Way) -> list[str]:
        return lines_of(self.text) if way == self.way else []


@dataclass(frozen=True)
class Value:
    """One that a condition demands."""

    # Its loosening is remembered by this.
    key: str
    text: str
    ways: tuple[Way, ...]
    # Neither the prompt nor the start gives it.
    ungiven: bool


@dataclass(frozen=True)
class Choice:
    """A condition that the person may ask for, or only allow."""

    # Ids shift from one proposal to the next, so a tick is remembered by this.
    key: str
    text: str
    asked: bool
    # It goes with a change that is not asked for, so it cannot be asked for either.
    dependent: bool = False
    # All its values are free, so there is nothing to ask for.
    free: bool = False
    # The other take does not meet it.
    unconfirmed: bool = False
    values: list[Value] = field(default_factory=list)


@dataclass
class TakeReview:
    """One take, which is one recording of the author doing the job, as the review shows it."""

    # What it changed, as an SVG or in words.
    picture: str = ""
    changes: list[str] | None = None
    # What the other take did not do.
    only_here: list[str] = field(default_factory=list)
    # Why it does not meet the goal; empty if it does. None while there is no goal.
    faults: list[str] | None = None


@dataclass
class Review:
    """All that the Player shows of a draft's goal."""

    takes: list[TakeReview]
    contradictory: bool = False
    choices: list[Choice] = field(default_factory=list)
    # The rest of the goal: what must stay true, and what is free.
    fixed: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Lines of TOML that are proposed for the app's profile.
    profile: list[str] = field(default_factory=list)
    # Why it cannot be saved as it is.
    problem: str = ""


def keys_of(contents: Mapping[str, str]) -> dict[str, str]:
    """By each condition's id, what it is about, numbered so that equal ones differ."""
    seen = Counter[str]()
    keys = {}
    for id, content in contents.items():
        seen[content] += 1
        keys[id] = f"{content} {seen[content]}"
    return keys


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]
