"""Exports and pictures: the real app's own or, with no app, a schematic that says so."""

import asyncio
from collections.abc import Mapping

from practonaut.base.errors import Refusal
from practonaut.kinds.diagram.apps import app_named
from practonaut.kinds.diagram.board.items import board_of
from practonaut.kinds.diagram.board.schematic import schematic
from practonaut.runtime.browser import HOW_TO_GET_ONE
from practonaut.services.host.engines import Engines
from practonaut.services.host.replica import Replica
from practonaut.services.host.session import Session
from practonaut.v1.engine_pb2 import Job
from practonaut.v1.host_pb2 import File

MEDIA_TYPES = {
    "document": "application/octet-stream",
    "svg": "image/svg+xml",
    "png": "image/png",
    "webp": "image/webp",
}


async def export_session(session: Session, replica: Replica, format: str, engines: Engines) -> File:
    _require_known(format)
    if session.is_real:
        return await _export(replica, session.state.parts, format, engines)
    if format not in ("svg", "png"):
        message = f"A model-only session has no export, since no app made it. {HOW_TO_GET_ONE}"
        raise Refusal("precondition_failed", message)
    canvas = schematic(board_of(session.state.items.values()))
    data = canvas.svg().encode() if format == "svg" else await asyncio.to_thread(canvas.png)
    return File(data=data, media_type=MEDIA_TYPES[format], schematic=True)


async def export_document(app: str, document: bytes, format: str, engines: Engines) -> File:
    _require_known(format)
    return await _export(Replica(app), await load(app, document, engines), format, engines)


async def load(app: str, document: bytes, engines: Engines) -> dict[str, str]:
    """Our reader goes first, so that a broken or oversized document never reaches the page."""
    await asyncio.to_thread(app_named(app).split, document)
    return await engines.load(app, document)


async def _export(
    replica: Replica, parts: Mapping[str, str], format: str, engines: Engines
) -> File:
    result = await engines.run(Job(export=format), replica, parts)
    area = result.view if result.HasField("view") else None
    return File(data=result.data, media_type=MEDIA_TYPES[format], area=area)


def _require_known(format: str) -> None:
    if format not in MEDIA_TYPES:
        raise Refusal("invalid_argument", f"The formats are {', '.join(MEDIA_TYPES)}.")
