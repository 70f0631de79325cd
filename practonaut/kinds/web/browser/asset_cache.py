"""Lets a wiped tab keep the app's scripts and pictures cached, and nothing that a session made.

The browser may cache only assets. Before the next session starts, each asset that is new in the
cache is fetched from that session's fresh server. If one differs, the whole cache is cleared, and
that address is never cached again.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from hashlib import blake2b

import h11

from practonaut.kinds.web.browser.relay import Headers, header, headers_of, without

_CODE = (b"script", b"style", b"font")
_ASSETS = (*_CODE, b"image")
_CACHING = (b"cache-control", b"expires", b"pragma")
# With more new assets than this, clearing the cache is quicker than comparing them.
_MOST_COMPARED = 200
_AT_ONCE = 4
_PROOF_SECONDS = 5

# A host and a path.
Url = tuple[bytes, bytes]


class AssetCache:
    """What is known of the HTTP cache of one browser context."""

    def __init__(self) -> None:
        # The digest of each body in the cache that no fresh server has given yet.
        self._unproven: dict[Url, bytes] = {}
        self._proven: dict[Url, bytes] = {}
        self._never_cached: set[Url] = set()

    def pass_on(
        self, request: h11.Request, response: h11.Response, body: AsyncIterator[bytes]
    ) -> tuple[Headers, AsyncIterator[bytes]]:
        """The headers and the body that the browser gets."""
        url = header(request, b"host"), request.target
        kind = header(request, b"sec-fetch-dest")
        headers = headers_of(response)
        is_asset = request.method == b"GET" and kind in _ASSETS and url not in self._never_cached
        if not is_asset or response.status_code not in (200, 304):
            return [*without(headers, *_CACHING), (b"Cache-Control", b"no-store")], body
        is_file = header(response, b"last-modified") and not header(response, b"cache-control")
        if kind in _CODE and is_file:
            # A browser would guess from the file's age, and all files are new after an install.
            headers.append((b"Cache-Control", b"max-age=86400"))
        return headers, self._noting(url, body) if response.status_code == 200 else body

    async def is_clean(self, digest_at: Callable[[Url], Awaitable[bytes]]) -> bool:
        """Whether a fresh server gives all that is cached. If not, the caller clears the cache."""
        unproven = self._unproven
        self._unproven = {}
        if len(unproven) > _MOST_COMPARED:
            return False
        turn = asyncio.Semaphore(_AT_ONCE)

        async def prove(url: Url) -> bool:
            async with turn:
                is_same = await digest_at(url) == unproven[url]
            if is_same:
                self._proven[url] = unproven[url]
            else:
                self._never_cached.add(url)
            return is_same

        try:
            async with asyncio.timeout(_PROOF_SECONDS):
                return all(await asyncio.gather(*map(prove, unproven)))
        except TimeoutError:
            return False

    async def _noting(self, url: Url, body: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        # Until its end, a body equals no other.
        self._unproven[url] = b"unfinished"
        digest = blake2b()
        async for chunk in body:
            digest.update(chunk)
            yield chunk
        self._unproven[url] = digest.digest()
        if self._proven.get(url) == digest.digest():
            del self._unproven[url]


async def digest_of(body: AsyncIterator[bytes]) -> bytes:
    digest = blake2b()
    async for chunk in body:
        digest.update(chunk)
    return digest.digest()
