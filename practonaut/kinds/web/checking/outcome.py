"""What a check has to say about an app."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from practonaut.base.catalogue import Catalogue

# A problem must be mended. A note may need nothing.
Level = Literal["ok", "note", "problem"]

_SENTENCES = Catalogue("en", Path(__file__).parent / "sentences")


@dataclass(frozen=True)
class Remark:
    level: Level
    # Its key among the sentences of its level, such as "sessions_apart".
    topic: str
    text: str


@dataclass
class Outcome:
    remarks: list[Remark] = field(default_factory=list)
    # Lines of TOML that the app's profile may need.
    proposed_profile: str = ""

    def add(self, level: Level, topic: str, **values: object) -> None:
        self.remarks.append(Remark(level, topic, _SENTENCES(f"{level}.{topic}", **values)))

    @property
    def passed(self) -> bool:
        return all(remark.level != "problem" for remark in self.remarks)
