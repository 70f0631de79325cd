"""Answers a person who watches a session's page. It never opens a session, nor holds one up."""

from contextlib import suppress

from practonaut.kinds.web.browser.app_page import PageLost
from practonaut.services.engine.kinds.web.session import EngineSession
from practonaut.v1.web_pb2 import MirrorImage, MirrorQuery


async def mirror(session: EngineSession | None, query: MirrorQuery) -> MirrorImage:
    kind = query.WhichOneof("kind")
    if not session or not session.is_open or (kind == "mouse" and session.users):
        return MirrorImage()
    with suppress(PageLost):
        if kind == "after":
            return await session.live.page.window.mirror.image_after(query.after)
        async with session.lock:
            if session.is_open:
                return await _ask_page(session, query)
    return MirrorImage()


async def _ask_page(session: EngineSession, query: MirrorQuery) -> MirrorImage:
    page = session.live.page
    match query.WhichOneof("kind"):
        case "mouse":
            return MirrorImage(cursor=await page.move_mouse(query.mouse.x, query.mouse.y))
        case "clipboard":
            page.put_on_clipboard(query.clipboard)
        case "text":
            return MirrorImage(view=await page.view(whole=True, remember=False))
    return MirrorImage()
