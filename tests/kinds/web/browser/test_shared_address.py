"""The address at which an agent's own browser or client reaches the app."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import replace

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from practonaut.kinds.web.actions import read_action
from practonaut.kinds.web.browser.app_page import AppPage
from practonaut.kinds.web.browser.shared_address import SharedAddress
from tests.kinds.web.browser.site import Visitor, replying

CALL_OUT = """<form action=http://OUTSIDE/form method=post target=sink></form>
<iframe name=sink></iframe><button onclick="call()">Call</button><script>
const ended = (start) => new Promise(start);
async function call() {
  await Promise.allSettled([
    fetch("http://OUTSIDE/fetch"),
    ended((end) => Object.assign(new Image(), {onerror: end, src: "http://OUTSIDE/image"})),
    ended((end) => { new WebSocket("ws://OUTSIDE/socket").onerror = end }),
    ended((end) => {
      document.querySelector("iframe").onload = end;
      addEventListener("securitypolicyviolation", (event) => {
        if (event.effectiveDirective == "form-action") end() });
      document.forms[0].submit() }),
  ]);
  // What a page does within itself must still work.
  const worker = new Worker(URL.createObjectURL(new Blob(["postMessage(1)"])));
  await ended((end) => { worker.onmessage = end });
  await fetch("data:,");
  await fetch(eval("'/own'"));
  document.title = "Done";
}</script>"""


def test_the_shared_address_is_logged_in_for_whoever_has_its_secret(visitor, browser):
    async def who(request):
        text = f"{request.cookies.get('user')} at http://{request.host}/who"
        return web.Response(text=f"<a href=/who>{text}</a>", content_type="text/html")

    async def get(url):
        async with aiohttp.request("GET", url) as reply:
            return reply.status, await reply.text()

    visitor.show("<script>document.cookie = 'user=ada'</script>", who=who)
    url = visitor.run(visitor.page.share())
    assert visitor.run(get(f"{url}/who")) == (200, f"<a href=/who>ada at {url}/who</a>")
    assert visitor.run(get(f"{url.rpartition('/')[0]}/who"))[0] == 403

    own = Visitor(visitor.run, visitor.site, visitor.run(AppPage.visit(browser, f"{url}/who")))
    own.act("click", ref="e1")
    assert "ada at http://127.0.0.1" in own.text
    visitor.run(own.page.close())
    visitor.wipe()
    with pytest.raises(aiohttp.ClientConnectionError):
        visitor.run(get(url))


def test_an_api_client_gets_a_first_page_whose_path_has_an_umlaut_and_a_fragment(visitor):
    async def first_page():
        site = visitor.page.window.context.proxy.site
        shared = SharedAddress(site, "/bücher#/new", {"cookies": []})
        await shared.start()
        try:
            async with aiohttp.request("GET", shared.url) as reply:
                return await reply.text()
        finally:
            await shared.close()

    visitor.site.pages["/bücher"] = replying("Books")
    assert visitor.run(first_page()) == "Books"


@pytest.mark.parametrize("is_allowed", [False, True])
def test_a_page_at_the_shared_address_calls_only_the_allowed_hosts(visitor, browser, is_allowed):
    calls = []

    async def outside(request):
        calls.append(request.path)
        return web.Response()

    async def visit():
        async with AsyncExitStack() as stack:
            mock = await stack.enter_async_context(RawTestServer(outside))
            host = f"localhost:{mock.port}"
            visitor.site.pages["/"] = CALL_OUT.replace("OUTSIDE", host)
            site = visitor.page.window.context.proxy.site
            allowed = replace(site, allowed_hosts=[host] if is_allowed else [])
            shared = SharedAddress(allowed, "/", {"cookies": []})
            await shared.start()
            stack.push_async_callback(shared.close)
            own = await AppPage.visit(browser, shared.url)
            stack.push_async_callback(own.close)
            # An agent's own browser has no proxy that would stop these calls.
            proxy = own.window.context.proxy
            proxy.resume(replace(proxy.site, allowed_hosts=[host]))
            await own.act(read_action("click", {"ref": "Call"}))
            while "Title: Done" not in (await own.view(whole=True)).page:
                await own.act(read_action("wait", {}))

    visitor.run(asyncio.wait_for(visit(), 120))
    assert sorted(calls) == (["/fetch", "/form", "/image", "/socket"] if is_allowed else [])
    assert "GET /own" in visitor.site.requests


def test_the_shared_address_stands_in_for_the_fixed_port_of_the_pages_server(visitor):
    async def first_page():
        site = visitor.page.window.context.proxy.site
        servers = {**site.servers, "localhost:8000": site.servers["app.localhost"]}
        shared = SharedAddress(replace(site, servers=servers), "/", {"cookies": []})
        await shared.start()
        try:
            async with aiohttp.request("GET", shared.url, allow_redirects=False) as reply:
                return shared.url, reply.headers["Location"], await reply.text()
        finally:
            await shared.close()

    moved = {"status": 302, "headers": {"Location": "http://localhost:8000/new"}}
    links = "http://localhost:8000/new http://app.localhost:9 http://localhost:8000"
    visitor.site.pages["/"] = replying(links, content_type="text/html", **moved)
    url, location, page = visitor.run(first_page())
    assert (location, page) == (f"{url}/new", f"{url}/new http://app.localhost:9 {url}")
