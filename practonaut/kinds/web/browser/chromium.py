"""The browser that web apps run in."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path


class Browser:
    """One Chromium process, which any number of sessions share."""

    alive: bool


@asynccontextmanager
async def web_browser(
    executable: str | Path | None = None, scratch: Path | None = None
) -> AsyncIterator[Browser]:
    """Launches the browser. By default it finds one, and uses a temporary folder."""
    raise NotImplementedError
    yield Browser()
