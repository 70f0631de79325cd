import asyncio
import socket
from contextlib import AsyncExitStack
from dataclasses import replace

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from practonaut.base.errors import Refusal
from practonaut.kinds.web.actions import read_action
from practonaut.kinds.web.browser.app_page import AppPage, PageLost
from practonaut.kinds.web.browser.shared_address import SharedAddress
from practonaut.runtime.browser.chromium import running_browser
from tests.kinds.web.browser.site import MANIFEST, Visitor, replying

LEAVE_TRACES = """<input aria-label=Field value=copied><script>
document.cookie = "trace=1; max-age=999"; localStorage.trace = sessionStorage.trace = name = "1";
addEventListener("pagehide", () => { localStorage.late = 1; navigator.sendBeacon("/late") });
indexedDB.open("trace"); caches.open("trace"); navigator.serviceWorker.register("/worker.js")
  .then(() => navigator.serviceWorker.ready).then(() => document.title = "Ready")</script>"""
FIND_TRACES = """<input aria-label=Field><script>(async () => { document.title = JSON.stringify([
document.cookie, name, localStorage.length, sessionStorage.length, await indexedDB.databases(),
await caches.keys(), await navigator.serviceWorker.getRegistrations(),
await navigator.clipboard.readText(), history.length]) })()</script>"""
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
FILL_STORAGE = """<script>localStorage.theme = "dark";
document.cookie = "__Host-user=ada; Secure; Path=/";
indexedDB.open("db", 3).onupgradeneeded = ({target}) => {
  const store = target.result.createObjectStore("notes", {keyPath: "id", autoIncrement: true});
  store.createIndex("day", "day");
  store.add({day: new Date(0), bytes: new Uint8Array([1])});
  target.transaction.oncomplete = () => { document.title = "Stored" };
}</script>"""


def title_when_set(visitor):
    while not visitor.text.startswith("Title: "):
        visitor.act("wait")
    return visitor.text.splitlines()[0].removeprefix("Title: ")


@pytest.fixture
def neighbour(run):
    """Another server on this machine, and what has connected to it."""
    connections = []

    def accept(_, writer):
        connections.append(writer)
        writer.write(b"HTTP/1.0 200 OK\r\n\r\nNext door")
        writer.close()

    server = run(asyncio.start_server(accept, "127.0.0.1", 0))
    yield f"127.0.0.1:{server.sockets[0].getsockname()[1]}", connections
    server.close()


def test_a_page_reaches_no_other_server(visitor, neighbour):
    address, connections = neighbour
    visitor.show(
        f"""<img src=http://{address}/a><a href=http://{address}/b>Out</a><script>
        fetch("https://{address}/c"); new WebSocket("ws://{address}/d")</script>"""
    )
    assert "outside the app" in visitor.act("click", ref="Out").notices[-1]
    assert f"http://{address}" in visitor.page.blocked
    assert connections == []
    assert visitor.act("back").url == "/shown"


def test_webrtc_sends_nothing_past_the_proxy(visitor):
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        visitor.show(
            f"""<script>const peer = new RTCPeerConnection(
              {{iceServers: [{{urls: "stun:127.0.0.1:{listener.getsockname()[1]}"}}]}});
            peer.onicecandidate = (event) => document.title = event.candidate ? "Found" : "None";
            peer.createDataChannel("any"); peer.setLocalDescription()</script>"""
        )
        assert title_when_set(visitor) == "None"
        with pytest.raises(BlockingIOError):
            listener.recv(1, socket.MSG_DONTWAIT)


def test_a_page_says_so_when_its_browser_is_killed(visitor):
    async def kill_during_a_step():
        async with running_browser() as browser:
            page = await AppPage.open(browser, MANIFEST, visitor.site.sockets)

            async def kill(_):
                browser.kill()
                await asyncio.Future()

            visitor.site.pages["/kill"] = kill
            with pytest.raises(PageLost):
                await page.act(read_action("goto", {"path": "/kill"}))
            await page.close()

    visitor.run(kill_during_a_step())


def test_a_host_that_the_manifest_allows_is_reached(visitor, neighbour, browser):
    address, _ = neighbour
    manifest = MANIFEST.model_copy(update={"allowed_hosts": (address,)})
    page = visitor.run(AppPage.open(browser, manifest, visitor.site.sockets))
    allowed = Visitor(visitor.run, visitor.site, page)
    allowed.show(f"<a href=http://{address}/>Out</a>")
    assert allowed.act("click", ref="Out").page == "Next door"
    visitor.run(page.close())


def test_goto_takes_only_addresses_of_the_app(visitor, tmp_path):
    for path in f"file://{tmp_path}", "view-source:/", "javascript:0", "//example.invalid/", "//[":
        with pytest.raises(Refusal, match="is not in the app"):
            visitor.act("goto", path=path)
    assert visitor.act("goto", path="http://app.localhost/a?b#c").url == "/a?b#c"


def test_the_proxy_serves_only_its_own_browser(visitor):
    async def ask():
        proxy = visitor.page.window.context.proxy.address
        async with aiohttp.request("GET", "http://app.localhost/", proxy=proxy) as reply:
            return reply.status

    assert visitor.run(ask()) == 407
    assert visitor.site.requests == []


def test_a_wiped_tab_keeps_nothing_of_the_session_before(visitor):
    visitor.show(LEAVE_TRACES, **{"worker.js": replying("", content_type="text/javascript")})
    assert title_when_set(visitor) == "Ready"
    visitor.act("press", ref="Field", keys="Control+a Control+c")
    assert '"copiedcopied"' in visitor.act("press", keys="End Control+v").page
    visitor.site.pages["/"] = FIND_TRACES
    tab = visitor.page.window.tab
    visitor.wipe()
    assert visitor.page.window.tab is tab
    assert title_when_set(visitor).startswith('["","",0,0,[],[],[],"",')
    visitor.act("press", ref="Field", keys="Control+v Shift+Insert")
    visitor.act("click", ref="Field", button="middle")
    assert visitor.text.endswith('textbox "Field"')
    assert "POST /late" not in visitor.site.requests
    with pytest.raises(Refusal, match="no page before"):
        visitor.act("back")


def test_a_wiped_tab_keeps_the_apps_scripts_cached_but_none_that_a_session_made(visitor):
    def script(text):
        headers = {"Cache-Control": "max-age=999"}
        return replying(f"document.write('{text}')", headers=headers)

    html = "<script src=/own.js></script><script src=/made.js></script>"
    visitor.show(html, **{"own.js": script("app "), "made.js": script("app")})
    visitor.wipe()
    visitor.site.requests.clear()
    visitor.show(html)
    assert "GET /own.js" not in visitor.site.requests

    html = "<script src=/upload.js></script>"
    assert visitor.show(html, **{"upload.js": script("first")}) == "first"
    visitor.site.pages["/upload.js"] = script("fresh")
    visitor.wipe()
    assert visitor.show(html) == "fresh"


def test_saved_cookies_and_storage_come_back_exactly(visitor):
    visitor.show(FILL_STORAGE)
    assert title_when_set(visitor) == "Stored"
    saved = visitor.run(visitor.page.saved_state())
    visitor.wipe(saved)
    assert visitor.run(visitor.page.saved_state()) == saved
    assert [cookie["value"] for cookie in saved["cookies"]] == ["ada"]
    note = {"id": 1, "day": "1970-01-01T00:00:00.000Z", "bytes": "AQ=="}
    assert visitor.run(visitor.page.storage()) == {
        "localStorage": {"theme": "dark"},
        "indexedDB": {"db": {"notes": [[1, note]]}},
    }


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


@pytest.mark.parametrize("is_restored", [False, True])
def test_a_wiped_tab_keeps_nothing_that_a_second_origin_stored(visitor, is_restored):
    frame = "<iframe src=http://other.app.localhost/count></iframe>"
    count = "<script>document.write(localStorage.visits = +(localStorage.visits ?? 0) + 1)</script>"
    first = visitor.show(frame, count=count)
    assert visitor.show(frame) == first.replace(" 1", " 2") != first
    if is_restored:
        visitor.wipe(visitor.run(visitor.page.saved_state()))
    visitor.wipe()
    assert visitor.show(frame) == first
