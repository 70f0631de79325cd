"""Recognises a drawing by its name or its content, so that the seal can hide it.

A goal drawing that was copied and saved again looks like any other, so all drawings count.
"""

import os
import re
from typing import BinaryIO

_NAME = re.compile(
    r".*\.(excalidraw|bpmn)(\.(json|md|svg|png|xml|gz|bak))?|before-after\.svg", re.I | re.S
)
# By a file's first character, so that a program which merely mentions a format is not taken for it.
_SIGNATURES = {
    b"{": re.compile(rb'"type"\s*:\s*"excalidraw|"(versionNonce|boundElements)"\s*:'),
    b"[": re.compile(rb'"(versionNonce|boundElements)"\s*:'),
    b"<": re.compile(rb"spec/BPMN/20100524/MODEL|svg-source:excalidraw"),
    b"-": re.compile(rb"^excalidraw-plugin:", re.M),
}
_PNG = b"\x89PNG"
# Excalidraw puts a picture's scene, as JSON, just before a checksum and the closing chunk.
_PNG_WITH_A_SCENE = re.compile(rb'"\}.{4}\0{4}IEND.{4}\Z', re.S)
_TAIL_BYTES = 18


def is_drawing(name: str, head: bytes, file: BinaryIO) -> bool:
    if _NAME.fullmatch(name):
        return True
    if head.startswith(_PNG):
        file.seek(-_TAIL_BYTES, os.SEEK_END)
        return bool(_PNG_WITH_A_SCENE.match(file.read()))
    signature = _SIGNATURES.get(head[:1])
    return bool(signature and signature.search(head))
