"""BPMN process models in bpmn-js. A model has one part, `xml`."""

from practonaut.kinds.diagram.apps.bpmn.documents import (
    attach,
    predates,
    recognises,
    relabel,
    remarks,
    require_editable,
    unclear_items,
    unpack,
)
from practonaut.kinds.diagram.apps.bpmn.reading import read, reread, split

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
