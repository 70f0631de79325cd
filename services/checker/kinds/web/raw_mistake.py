"""A mistake, before it is put into words."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class RawMistake:
    # The error class, and the key of its sentence.
    kind: str
    condition: str
    # The row at fault, and the start row that it stands for.
    id: str = ""
    start_id: str = ""
    column: str = ""
    values: dict[str, str] = field(default_factory=dict)
    # How much of its condition is achieved all the same, from 0 to 1.
    share: float = 0
    # It only lowers the score.
    is_tolerated: bool = False
