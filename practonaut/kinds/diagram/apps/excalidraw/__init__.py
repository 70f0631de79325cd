"""Excalidraw. A drawing's parts are `e:<id>` for each element, `f:<id>` for each file and `app`."""

from practonaut.kinds.diagram.apps.excalidraw.authoring import (
    attach,
    predates,
    relabel,
    remarks,
    unclear_items,
)
from practonaut.kinds.diagram.apps.excalidraw.loading import require_editable, split
from practonaut.kinds.diagram.apps.excalidraw.reading import read, reread
from practonaut.kinds.diagram.apps.excalidraw.unpacking import recognises, unpack

__all__ = [
    "attach",
    "predates",
    "read",
    "recognises",
    "relabel",
    "remarks",
    "require_editable",
    "reread",
    "split",
    "unclear_items",
    "unpack",
]
