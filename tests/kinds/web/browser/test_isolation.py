import asyncio
import socket

import aiohttp
import pytest

from practonaut.base.errors import Refusal
from practonaut.kinds.web.actions import read_action
from practonaut.kinds.web.browser.app_page import AppPage, PageLost
from practonaut.runtime.browser.chromium import running_browser
from tests.kinds.web.browser.site import MANIFEST, Visitor, title_when_set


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
