"""Parses Excalidraw drawings, and knows how the app paints them."""

from practonaut.services.checker.kinds.diagram.parsers.excalidraw.fields import FIELDS
from practonaut.services.checker.kinds.diagram.parsers.excalidraw.painting import draw
from practonaut.services.checker.kinds.diagram.parsers.excalidraw.reading import (
    read_file,
    read_parts,
)

__all__ = ["FIELDS", "FRAMES_ENCLOSE", "draw", "read_file", "read_parts"]

# The app sets `frameId` on a drop, but a file that leaves it out gives the same picture.
FRAMES_ENCLOSE = True
