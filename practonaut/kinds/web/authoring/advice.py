"""What a proposal tells its author: notes on the goal, and entries for the app's profile."""

from dataclasses import dataclass, field

from practonaut.base.catalogue import Catalogue
from practonaut.kinds.web.authoring.noise import ProfileEntries


@dataclass
class Advice:
    say: Catalogue
    notes: list[str] = field(default_factory=list)
    profile: ProfileEntries = field(default_factory=ProfileEntries)

    def note(self, key: str, **values: object) -> None:
        self.notes.append(self.say(f"note.{key}", **values))
