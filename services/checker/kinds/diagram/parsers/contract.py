"""What each app's parser provides."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from practonaut.kinds.diagram.board.graph import Looks
from practonaut.kinds.diagram.board.items import Item
from practonaut.services.checker.kinds.diagram.rendering.painter import Painter


@dataclass
class Reading:
    """What a parser finds in a document. `notes` tell of anything that the app would not show."""

    items: dict[str, Item] = field(default_factory=dict)
    # Every field that the board does not hold: see `rendering/painter.py`.
    looks: dict[str, Looks] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # The parts that it was read from, if it was not read from a file.
    parts: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Parser:
    # Reads a file as the app saves it.
    read_file: Callable[[bytes], Reading]
    # Reads a document as a history holds it, in parts by key. It is also given an earlier
    # reading, and may reuse what the parts that differ have no effect on.
    read_parts: Callable[[Mapping[str, str], Reading], Reading]
    painter: Painter
