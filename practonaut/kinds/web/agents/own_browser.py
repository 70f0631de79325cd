"""The browser that a scripted agent brings to the url interface, as any agent there must."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import AsyncExitStack, contextmanager
from typing import Any

from practonaut.kinds.web.actions import read_action
from practonaut.kinds.web.browser.app_page import AppPage
from practonaut.runtime.browser.chromium import running_browser


class Visit:
    """A page at the app's url. It knows nothing else of the session."""

    def __init__(self, runner: asyncio.Runner, page: AppPage) -> None:
        self._runner = runner
        self._page = page

    def observe(self) -> dict[str, Any]:
        """The page, as the tool of this name gives it."""
        view = self._runner.run(self._page.view(whole=True))
        return {"url": view.url, "page": view.page}

    def act(self, name: str, params: Mapping[str, Any]) -> None:
        self._runner.run(self._page.act(read_action(name, params)))


@contextmanager
def visiting(app_url: str) -> Iterator[Visit]:
    with asyncio.Runner() as runner:
        opened = AsyncExitStack()
        try:
            browser = runner.run(opened.enter_async_context(running_browser()))
            page = runner.run(AppPage.visit(browser, app_url))
            opened.push_async_callback(page.close)
            yield Visit(runner, page)
        finally:
            runner.run(opened.aclose())
