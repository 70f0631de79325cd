"""Gets the drawing out of the files that people keep one in: JSON, SVG, PNG and Obsidian notes."""

import binascii
import json
import struct
import zlib
from base64 import b64decode

import orjson

from practonaut.base import limits
from practonaut.base.errors import BadInput
from practonaut.kinds.diagram.apps.excalidraw.obsidian import drawing_in

_PNG = b"\x89PNG\r\n\x1a\n"
_CHUNK_HEADER = struct.Struct(">I4s")
_CHECKSUM_BYTES = 4
_KEYWORD = b"application/vnd.excalidraw+json\0"
_NO_SCENE = 'The {} holds no drawing. Export it again with "Embed scene" turned on.'


def recognises(file: bytes) -> bool:
    return file.lstrip().startswith((_PNG, b"{"))


def unpack(file: bytes) -> bytes:
    limits.require_document_size(len(file))
    try:
        document = _embedded(_png_payload(file)) if file.startswith(_PNG) else _from_text(file)
        limits.require_document_size(len(document))
        return document.encode()
    except UnicodeError:
        raise BadInput("It is not a drawing: it is not text in UTF-8 or UTF-16.") from None
    except (binascii.Error, zlib.error, struct.error, ValueError, LookupError, TypeError):
        raise BadInput("The drawing that it embeds is damaged or cut short.") from None


def _from_text(file: bytes) -> str:
    text = file.decode(json.detect_encoding(file)).strip()
    if text.startswith("<") and "<svg" in text:
        before, found, rest = text.partition("payload-start -->")
        if not found:
            raise BadInput(_NO_SCENE.format("SVG"))
        payload = b64decode(rest.partition("<!--")[0])
        return _embedded(payload.decode("latin-1" if "payload-version:2" in before else "utf-8"))
    if not text.startswith("{") and (drawing := drawing_in(text)) is not None:
        return drawing
    return text


def _png_payload(file: bytes) -> str:
    at = len(_PNG)
    while at < len(file):
        length, kind = _CHUNK_HEADER.unpack_from(file, at)
        start = at + _CHUNK_HEADER.size
        if kind == b"tEXt" and file.startswith(_KEYWORD, start):
            return file[start + len(_KEYWORD) : start + length].decode("latin-1")
        at = start + length + _CHECKSUM_BYTES
    raise BadInput(_NO_SCENE.format("PNG"))


def _embedded(payload: str) -> str:
    wrapper = orjson.loads(payload)
    if "encoded" not in wrapper:
        return payload
    data: bytes = str.encode(wrapper["encoded"], "latin-1")
    if wrapper.get("compressed"):
        inflater = zlib.decompressobj()
        data = inflater.decompress(data, limits.DOCUMENT_BYTES + 1)
        limits.require_document_size(len(data))
    return data.decode()
