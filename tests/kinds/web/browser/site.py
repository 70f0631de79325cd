"""A server that shows whatever a test gives it, and a page on it with synchronous methods."""

import asyncio

from aiohttp import web

from practonaut.kinds.web.actions import read_action
from practonaut.kinds.web.apps.manifest import Manifest
from practonaut.v1.input_pb2 import Click, Input

MANIFEST = Manifest.model_validate(
    {
        "name": "site",
        "start": "unused {port}",
        "processes": [{"name": "other", "start": "unused {port}"}],
        "stores": [{"browser": True}],
        "login": {"headers": {"X-User": "ada"}},
    }
)


class Site:
    """`pages` maps a path to HTML, or to a handler."""

    def __init__(self, socket):
        self.sockets = {"app": socket, "other": socket}
        self.pages = {}
        self.requests = []
        self._runner = web.ServerRunner(web.Server(self._handle), shutdown_timeout=0.1)

    async def start(self):
        await self._runner.setup()
        await web.UnixSite(self._runner, str(self.sockets["app"])).start()

    async def stop(self):
        await self._runner.cleanup()

    async def _handle(self, request):
        self.requests.append(f"{request.method} {request.path}")
        page = self.pages.get(request.path, "")
        if callable(page):
            return await page(request)
        return web.Response(text=f"<!doctype html>{page}", content_type="text/html")


def replying(text, *, after=0, **options):
    async def handle(_):
        await asyncio.sleep(after)
        return web.Response(text=text, **options)

    return handle


class Visitor:
    def __init__(self, run, site, page):
        self.run = run
        self.site = site
        self.page = page

    def show(self, html, **pages):
        """Opens a page, and returns its text. Other pages are given by name."""
        self.site.pages |= {"/shown": html} | {f"/{name}": one for name, one in pages.items()}
        self.act("goto", path="/shown")
        return self.text

    def step(self, action, /, **params):
        return self.run(self.page.act(read_action(action, params)))

    def act(self, action, /, **params):
        """Returns the view that an agent would get."""
        self.step(action, **params)
        return self.run(self.page.view())

    def send(self, **input):
        return self.run(self.page.send(Input(**input)))

    def click_on(self, ref):
        """With the mouse and the wheel alone."""
        for _ in range(5):
            place = self.run(self.page.locate(ref))
            if place.reachable:
                return self.send(click=Click(x=place.x, y=place.y))
            self.send(scroll=place.wheel)
        raise AssertionError(f"The wheel does not bring {ref} into view.")

    def wipe(self, saved=None):
        self.run(self.page.wipe(self.site.sockets, saved))

    @property
    def text(self):
        return self.run(self.page.view(whole=True)).page


def title_when_set(visitor):
    while not visitor.text.startswith("Title: "):
        visitor.act("wait")
    return visitor.text.splitlines()[0].removeprefix("Title: ")
