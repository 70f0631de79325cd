"""The address that an agent on the `url` interface gets: the session's app, already logged in.

It is `http://127.0.0.1:PORT/SECRET`. An API client adds paths to it. A browser that opens it gets
a cookie with the secret, and goes on without the prefix, so that the app's own links work.
"""

import re
import secrets
import string
from collections.abc import AsyncIterator, Sequence
from functools import partial
from typing import Any
from urllib.parse import quote, urlsplit

import h11
import orjson

from practonaut.kinds.web.browser import relay
from practonaut.kinds.web.browser.proxy import Site
from practonaut.kinds.web.browser.relay import Headers, Peer, header, headers_of, without

_NAMING_THE_ORIGIN = (b"origin", b"referer")
# Bodies of these types may have the app's own address in them.
_TEXTS = (b"text/html", b"text/css", b"javascript", b"json", b"xml")
_SCHEMES = ("http", "https", "ws", "wss")
_WITHIN_A_PAGE = "data: blob: 'unsafe-inline' 'unsafe-eval'"
_ENTRY_PAGE = """<!doctype html><script>
const [items, path] = %s;
for (const [key, text] of Object.entries(items)) localStorage[key] ??= text;
location.replace(path + location.hash);
</script>"""


class SharedAddress:
    """It keeps the login's cookies itself, so that a client needs none."""

    def __init__(self, site: Site, page: str, saved_state: dict[str, Any]) -> None:
        self._site = site
        self._page = quote(page, safe=string.punctuation).encode()
        self._host = site.origin.removeprefix("http://")
        # The page's server also answers at its fixed port, which pages may have built in.
        own = [host for host, server in site.servers.items() if server == site.servers[self._host]]
        self._app_origins = [f"http://{host}".encode() for host in own]
        self._local_storage = saved_state.get("localStorage", {})
        self._cookies = {
            cookie["name"].encode(): cookie["value"].encode() for cookie in saved_state["cookies"]
        }
        self._listener = relay.Listener(self._handle)

    async def start(self, earlier_url: str | None = None) -> None:
        """Serves at a new address, or again at one that was given out before."""
        earlier = urlsplit(earlier_url or "")
        self._secret = (earlier.path.strip("/") or secrets.token_hex(16)).encode()
        port = await self._listener.start(earlier.port or 0)
        self._origin = b"http://127.0.0.1:%d" % port
        # Cookies do not tell ports apart.
        self._key_cookie = b"practonaut-%d" % port
        self.url = (self._origin + b"/" + self._secret).decode()

    async def close(self) -> bool:
        """Returns whether the requests under way had ended by themselves."""
        # No request gets in from now on.
        self._secret = secrets.token_hex(16).encode()
        have_ended = await self._listener.finish_requests()
        self._listener.close()
        return have_ended

    async def _handle(self, client: Peer, request: h11.Request) -> None:
        cookies = dict(_pair(one) for one in header(request, b"cookie").split(b";") if b"=" in one)
        key = cookies.pop(self._key_cookie, b"")
        prefix = b"/" + self._secret
        if not secrets.compare_digest(request.target[: len(prefix)], prefix):
            if secrets.compare_digest(key, self._secret):
                await self._pass_on(client, request, request.target, cookies, self._origin)
            else:
                await client.answer(request, 403)
            return
        rest = request.target.removeprefix(prefix)
        path = b"/" + rest.lstrip(b"/\\") if rest else self._page
        if request.method == b"GET" and header(request, b"sec-fetch-dest") == b"document":
            await self._let_browser_in(client, request, path)
        else:
            target = path.partition(b"#")[0]
            await self._pass_on(client, request, target, cookies, self._origin + prefix)

    async def _let_browser_in(self, client: Peer, request: h11.Request, path: bytes) -> None:
        values = orjson.dumps([self._local_storage, path.decode()]).replace(b"<", b"\\u003c")
        # Scripts read some cookies, such as a token against forged requests.
        cookies = [(b"Set-Cookie", b"%s=%s; Path=/" % pair) for pair in self._cookies.items()]
        page = _ENTRY_PAGE % values.decode()
        await client.answer(request, 200, page, [self._key_header(), *cookies])

    def _key_header(self) -> tuple[bytes, bytes]:
        cookie = b"%s=%s; Path=/; HttpOnly; SameSite=Lax" % (self._key_cookie, self._secret)
        return b"Set-Cookie", cookie

    def _policy_header(self) -> tuple[bytes, bytes]:
        """The agent's browser has no proxy of ours, so it is told where its pages may call."""
        hosts = (self._origin.decode().removeprefix("http://"), *self._site.allowed_hosts)
        sources = " ".join(f"{scheme}://{host}" for host in hosts for scheme in _SCHEMES)
        policy = f"default-src {sources} {_WITHIN_A_PAGE}; form-action {sources} javascript:"
        return b"Content-Security-Policy", policy.encode()

    async def _pass_on(
        self,
        client: Peer,
        request: h11.Request,
        path: bytes,
        cookies: dict[bytes, bytes],
        base: bytes,
    ) -> None:
        """`base` is what the client puts before a path."""
        origin = self._site.origin.encode()
        headers: Headers = [(b"Host", self._host.encode())]
        for name, value in without(request.headers.raw_items(), b"host", b"cookie"):
            if name.lower() in _NAMING_THE_ORIGIN:
                value = value.replace(self.url.encode(), origin).replace(self._origin, origin)
            headers.append((name, value))
        if sent := cookies | self._cookies:
            headers.append((b"Cookie", b"; ".join(b"%s=%s" % pair for pair in sent.items())))
        headers = without(self._site.logged_in(headers), b"accept-encoding")
        inner = h11.Request(method=request.method, target=path, headers=headers)
        address = self._site.servers[self._host]
        await relay.forward(client, inner, address, partial(self._reply, request, base))

    async def _reply(
        self,
        request: h11.Request,
        base: bytes,
        response: h11.Response,
        body: AsyncIterator[bytes],
        client: Peer,
    ) -> None:
        headers = [self._key_header(), self._policy_header()]
        for name, value in headers_of(response):
            if name.lower() == b"set-cookie":
                self._cookies.update([_pair(value.partition(b";")[0])])
            elif name.lower() == b"location":
                value = self._relocated(value, base)
            headers.append((name, value))
        is_text = any(kind in header(response, b"content-type") for kind in _TEXTS)
        if is_text and request.method != b"HEAD" and not header(response, b"content-encoding"):
            headers = without(headers, b"content-length")
            body = _replacing(body, self._app_origins, base)
        await relay.pass_reply(response, headers, body, client)

    def _relocated(self, location: bytes, base: bytes) -> bytes:
        for origin in b"", *self._app_origins:
            if location.startswith(origin + b"/"):
                return base + location.removeprefix(origin)
        return location


def _pair(cookie: bytes) -> tuple[bytes, bytes]:
    name, _, value = cookie.strip().partition(b"=")
    return name, value


async def _replacing(
    body: AsyncIterator[bytes], origins: Sequence[bytes], new: bytes
) -> AsyncIterator[bytes]:
    # No origin must be taken for the start of one with another port.
    old = re.compile(b"(?:%s)(?!:?[0-9])" % b"|".join(map(re.escape, origins)))
    starts = tuple(one[:size] for one in origins for size in range(1, len(one) + 1))
    held = b""
    async for chunk in body:
        text = held + chunk
        # The end of a chunk may be the start of an origin.
        end = len(text) - max((len(start) for start in starts if text.endswith(start)), default=0)
        held = text[end:]
        yield old.sub(new, text[:end])
    yield old.sub(new, held)
