import asyncio
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from practonaut.kinds.web.browser.app_page import AppPage
from practonaut.runtime.browser.chromium import running_browser
from tests.kinds.web.browser.site import MANIFEST, Site, Visitor


@pytest.fixture(scope="module")
def run():
    loop = asyncio.new_event_loop()
    yield loop.run_until_complete
    loop.close()


@pytest.fixture(scope="module")
def stack(run):
    stack = AsyncExitStack()
    yield stack
    run(stack.aclose())


@pytest.fixture(scope="module")
def browser(run, stack):
    return run(stack.enter_async_context(running_browser()))


@pytest.fixture(scope="module")
def shared_visitor(run, stack, browser):
    async def open_page():
        site = Site(Path(stack.enter_context(tempfile.TemporaryDirectory())) / "socket")
        await site.start()
        stack.push_async_callback(site.stop)
        page = await AppPage.open(browser, MANIFEST, site.sockets)
        stack.push_async_callback(page.close)
        return Visitor(run, site, page)

    return run(open_page())


@pytest.fixture
def visitor(shared_visitor):
    """The module's one page, wiped."""
    shared_visitor.site.pages.clear()
    shared_visitor.wipe()
    shared_visitor.site.requests.clear()
    return shared_visitor
