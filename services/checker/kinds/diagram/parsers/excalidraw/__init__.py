"""Parses Excalidraw drawings, and knows how the app paints them."""

from practonaut.services.checker.kinds.diagram.parsers.contract import Parser
from practonaut.services.checker.kinds.diagram.parsers.excalidraw.fields import FIELDS
from practonaut.services.checker.kinds.diagram.parsers.excalidraw.painting import draw
from practonaut.services.checker.kinds.diagram.parsers.excalidraw.reading import (
    read_file,
    read_parts,
)
from practonaut.services.checker.kinds.diagram.rendering.painter import Painter

# The app sets `frameId` on a drop, but a file that leaves it out is painted the same.
PARSER = Parser(read_file, read_parts, Painter(FIELDS, draw, frames_enclose=True))
