"""A small model with a gateway, conditions, kinds of event and an expanded sub-process."""

from pathlib import Path

from practonaut.kinds.diagram.apps import usable_document

ORDERS = usable_document("bpmn", Path(__file__).with_name("orders.bpmn").read_bytes())


def rewritten(document, *pairs):
    """The document with each old text, which must be there, replaced by the new one after it."""
    text = document.decode()
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new)
    return text.encode()
