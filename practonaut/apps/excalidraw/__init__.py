"""Excalidraw. A drawing's parts are `e:<id>` for each element, `f:<id>` for each file and `app`."""

from practonaut.apps.excalidraw.authoring import (
    attach,
    predates,
    relabel,
    remarks,
    require_editable,
)
from practonaut.apps.excalidraw.loading import split
from practonaut.apps.excalidraw.reading import read, reread
from practonaut.apps.excalidraw.unpacking import unpack

__all__ = [
    "attach",
    "predates",
    "read",
    "relabel",
    "remarks",
    "require_editable",
    "reread",
    "split",
    "unpack",
]
