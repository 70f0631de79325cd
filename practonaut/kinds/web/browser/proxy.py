"""A session's HTTP proxy: its browser's only way out, which leads to its own app alone."""

import secrets
from base64 import b64encode
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import partial
from urllib.parse import urlsplit

import h11

from practonaut.kinds.web.browser import relay
from practonaut.kinds.web.browser.asset_cache import AssetCache, Url, digest_of
from practonaut.kinds.web.browser.relay import Address, Headers, Peer, header, without
from practonaut.kinds.web.browser.words import say

# An empty page on the app's origin, from which its storage is reached without running the app.
BLANK_PATH = "/.practonaut/blank"
USER = "practonaut"
_MOST_BLOCKED = 200
_WEB_PORTS = (80, 443)


@dataclass(frozen=True)
class Site:
    """What a browser may reach."""

    # Such as "http://app.localhost".
    origin: str
    # For each `Host` of the app, where its server listens.
    servers: Mapping[str, Address]
    allowed_hosts: Sequence[str] = ()
    # Added to each request to the app.
    headers: Mapping[str, str] = field(default_factory=dict)

    def allows(self, host: str, port: int) -> bool:
        """Whether the manifest allows this host outside the app."""
        names = [f"{host}:{port}", host] if port in _WEB_PORTS else [f"{host}:{port}"]
        return any(fnmatchcase(name, one) for name in names for one in self.allowed_hosts)

    def logged_in(self, headers: Headers) -> Headers:
        own = [(name.encode(), value.encode()) for name, value in self.headers.items()]
        return without(headers, *(name.lower() for name, _ in own)) + own


class Proxy:
    """Any local process can connect to it, so it asks for a password that only its browser has."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.password = secrets.token_urlsafe(24)
        self.blocked: list[str] = []
        # Whether the browser may hold data of an origin other than the site's own.
        self.left_origin = False
        # The app's further origins on which a page or a frame may have stored something.
        self.other_origins: set[str] = set()
        self._assets = AssetCache()
        self._is_paused = False
        self._listener = relay.Listener(self._handle)
        self._authorization = b"Basic " + b64encode(f"{USER}:{self.password}".encode())

    async def start(self) -> None:
        self.address = f"http://127.0.0.1:{await self._listener.start()}"

    def note_page_on(self, origin: str) -> None:
        if origin != self.site.origin:
            self.left_origin = True
            self.other_origins.add(origin)

    def pause(self) -> None:
        """Cuts the browser off from all but the blank page."""
        self._is_paused = True

    async def end_requests(self) -> bool:
        """Returns whether those under way had ended by themselves."""
        have_ended = await self._listener.finish_requests()
        if not have_ended:
            self._listener.drop_connections()
        return have_ended

    def resume(self, site: Site) -> None:
        self.site = site
        self.blocked = []
        self._is_paused = False

    async def is_cache_clean(self, site: Site) -> bool:
        """Whether all that the browser has cached is also what this site's fresh servers give."""
        return await self._assets.is_clean(partial(_digest_at, site))

    def close(self) -> None:
        self._listener.close()

    async def _handle(self, client: Peer, request: h11.Request) -> None:
        if not secrets.compare_digest(header(request, b"proxy-authorization"), self._authorization):
            challenge = (b"Proxy-Authenticate", b'Basic realm="practonaut"')
            await client.answer(request, 407, headers=[challenge])
        elif request.method == b"CONNECT":
            await self._tunnel(client, request)
        else:
            await self._pass_on(client, request)

    async def _pass_on(self, client: Peer, request: h11.Request) -> None:
        url = urlsplit(request.target.decode())
        host = url.hostname or ""
        port = url.port or 80
        path = request.target.removeprefix(f"http://{url.netloc}".encode())
        if url.path == BLANK_PATH and url.netloc in self.site.servers:
            await client.answer(request, 200, "<!doctype html>")
        elif self._is_paused:
            await client.answer(request, 503)
        elif url.netloc in self.site.servers:
            await self._to_app(url.netloc, client, request, path)
        elif self.site.allows(host, port):
            self.left_origin = True
            outer = h11.Request(method=request.method, target=path, headers=request.headers)
            await relay.forward(client, outer, (host, port), _pass_unchanged)
        else:
            self._block(f"http://{url.netloc}")
            await client.answer(request, 403, say("page.blocked"))

    async def _to_app(
        self, host: str, client: Peer, request: h11.Request, path: bytes | None = None
    ) -> None:
        if header(request, b"sec-fetch-mode") == b"navigate":
            self.note_page_on(f"http://{host}")
        # Compressing costs time on both sides, and would make equal bodies differ.
        headers = without(self.site.logged_in(request.headers.raw_items()), b"accept-encoding")
        inner = h11.Request(method=request.method, target=path or request.target, headers=headers)

        async def reply(response: h11.Response, body: AsyncIterator[bytes], client: Peer) -> None:
            await relay.pass_reply(response, *self._assets.pass_on(inner, response, body), client)

        await relay.forward(client, inner, self.site.servers[host], reply)

    async def _tunnel(self, client: Peer, request: h11.Request) -> None:
        """WebSockets and HTTPS come this way."""
        authority = request.target.decode()
        host, _, port = authority.rpartition(":")
        own = authority.removesuffix(":80")
        established = h11.Response(status_code=200, headers=[])
        await client.receive()
        if self._is_paused:
            await client.answer(request, 503)
        elif own in self.site.servers:
            await client.send(established)
            inner = Peer(h11.SERVER, client.reader, client.writer)
            await relay.serve(inner, partial(self._to_app, own))
        elif self.site.allows(host, int(port)):
            self.left_origin = True
            async with relay.connected((host, int(port))) as server:
                await client.send(established)
                await relay.join(client, server)
        else:
            self._block(f"https://{host}" if port == "443" else authority)
            await client.answer(request, 403)

    def _block(self, address: str) -> None:
        if address not in self.blocked and len(self.blocked) < _MOST_BLOCKED:
            self.blocked.append(address)


async def _pass_unchanged(response: h11.Response, body: AsyncIterator[bytes], client: Peer) -> None:
    await relay.pass_reply(response, relay.headers_of(response), body, client)


async def _digest_at(site: Site, url: Url) -> bytes:
    """Of what the app gives for an address. It is empty if that fails."""
    host, path = url
    headers = site.logged_in([(b"Host", host), (b"Connection", b"close")])
    try:
        async with relay.connected(site.servers[host.decode()]) as server:
            request = h11.Request(method=b"GET", target=path, headers=headers)
            await server.send(request, h11.EndOfMessage())
            response = await server.receive()
            is_found = isinstance(response, h11.Response) and response.status_code == 200
            return await digest_of(server.body()) if is_found else b""
    except relay.BROKEN:
        return b""
