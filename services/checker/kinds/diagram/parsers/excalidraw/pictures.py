"""Knows an image by its bytes."""

from base64 import b64decode
from hashlib import sha256
from typing import Any
from xml.etree.ElementTree import ParseError, tostring

from defusedxml.ElementTree import fromstring

_SVG = "data:image/svg+xml;base64,"


def picture_digest(file: Any) -> str:
    address = str(file.get("dataURL")) if isinstance(file, dict) else ""
    content = address.encode(errors="replace")
    if address.startswith(_SVG):
        content = _inside_root(address.removeprefix(_SVG)) or content
    return sha256(content).hexdigest()[:16]


def _inside_root(encoded: str) -> bytes | None:
    """The editor writes an SVG anew when it loads one, with other attributes on its root."""
    try:
        return b"".join(map(tostring, fromstring(b64decode(encoded))))
    except (ParseError, ValueError):
        return None
