"""Passes HTTP/1.1 requests on to a server, and its replies back, without holding their bodies."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import h11

from practonaut.kinds.web.browser.words import say

Headers = list[tuple[bytes, bytes]]
# A Unix socket, or a host and a port.
Address = Path | tuple[str, int]

_CHUNK_BYTES = 2**16
_HEAD_BYTES = 2**20
_CONNECT_SECONDS = 10
_FINISH_SECONDS = 1
_OF_ONE_CONNECTION = (b"connection", b"keep-alive", b"proxy-connection", b"proxy-authorization")
BROKEN = (OSError, h11.ProtocolError)


def header(message: h11.Request | h11.Response, name: bytes) -> bytes:
    return next((value for key, value in message.headers if key == name), b"")


def without(headers: Iterable[tuple[bytes, bytes]], *names: bytes) -> Headers:
    return [(name, value) for name, value in headers if name.lower() not in names]


def headers_of(message: h11.Request | h11.Response) -> Headers:
    """Those that are passed on."""
    return without(message.headers.raw_items(), *_OF_ONE_CONNECTION)


class Peer:
    """One end of a connection, where we are the server or the client."""

    def __init__(
        self,
        role: type[h11.CLIENT | h11.SERVER],
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
    ) -> None:
        self.http = h11.Connection(role, max_incomplete_event_size=_HEAD_BYTES)
        self.reader = reader
        self.writer = writer

    async def receive(self) -> object:
        while (event := self.http.next_event()) is h11.NEED_DATA:
            self.http.receive_data(await self.reader.read(_CHUNK_BYTES))
        return event

    async def body(self) -> AsyncIterator[bytes]:
        while isinstance(event := await self.receive(), h11.Data):
            yield bytes(event.data)

    async def send(self, *events: h11.Event) -> None:
        await self.write(b"".join(self.http.send(event) or b"" for event in events))

    async def write(self, data: bytes) -> None:
        if self.writer.is_closing():
            raise ConnectionResetError
        self.writer.write(data)
        await self.writer.drain()

    async def answer(
        self, request: h11.Request, status: int, text: str = "", headers: Headers | None = None
    ) -> None:
        """Replies with a page of our own."""
        if (
            self.http.their_state is h11.SEND_BODY
            and not self.http.they_are_waiting_for_100_continue
        ):
            async for _ in self.body():
                pass
        body = text.encode()
        own = [
            (b"Content-Type", b"text/html; charset=utf-8"),
            (b"Content-Length", b"%d" % len(body)),
            (b"Cache-Control", b"no-store"),
        ]
        await self.send(
            h11.Response(status_code=status, headers=own + (headers or [])),
            h11.Data(b"" if request.method == b"HEAD" else body),
            h11.EndOfMessage(),
        )


Handler = Callable[[Peer, h11.Request], Awaitable[None]]
# Sends a server's reply on to the client, whom it is given last.
Replier = Callable[[h11.Response, AsyncIterator[bytes], Peer], Awaitable[None]]


class Listener:
    """A port on loopback, whose requests go to a handler."""

    def __init__(self, handle: Handler) -> None:
        self._handle = handle
        self._clients: dict[asyncio.Task[None], Peer] = {}
        self._under_way = 0
        self._is_idle = asyncio.Event()
        self._is_idle.set()

    async def start(self, port: int = 0) -> int:
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", port)
        return int(self._server.sockets[0].getsockname()[1])

    async def finish_requests(self) -> bool:
        """Gives the requests under way a moment to end. Returns whether they did."""
        for task, client in self._clients.items():
            # A stream of events that nobody listens to any more would never end.
            if client.http.our_state is h11.SEND_BODY and client.reader.at_eof():
                task.cancel()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._is_idle.wait(), _FINISH_SECONDS)
        return self._is_idle.is_set()

    def drop_connections(self) -> None:
        for task, client in self._clients.items():
            task.cancel()
            client.writer.transport.abort()

    def close(self) -> None:
        self._server.close()
        self.drop_connections()

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        client = Peer(h11.SERVER, reader, writer)
        task = asyncio.create_task(serve(client, self._count))
        self._clients[task] = client
        task.add_done_callback(self._clients.pop)

    async def _count(self, client: Peer, request: h11.Request) -> None:
        self._under_way += 1
        self._is_idle.clear()
        try:
            await self._handle(client, request)
        finally:
            self._under_way -= 1
            if not self._under_way:
                self._is_idle.set()


async def serve(client: Peer, handle: Handler) -> None:
    """Handles a connection's requests until it ends."""
    try:
        with suppress(*BROKEN):
            while isinstance(request := await client.receive(), h11.Request):
                await handle(client, request)
                client.http.start_next_cycle()
    finally:
        client.writer.close()


@asynccontextmanager
async def connected(address: Address) -> AsyncIterator[Peer]:
    async with asyncio.timeout(_CONNECT_SECONDS):
        if isinstance(address, Path):
            reader, writer = await asyncio.open_unix_connection(str(address))
        else:
            reader, writer = await asyncio.open_connection(*address)
    try:
        yield Peer(h11.CLIENT, reader, writer)
    finally:
        writer.close()


async def pass_reply(
    response: h11.Response, headers: Headers, body: AsyncIterator[bytes], client: Peer
) -> None:
    await client.send(h11.Response(status_code=response.status_code, headers=headers))
    async for chunk in body:
        await client.send(h11.Data(chunk))
    await client.send(h11.EndOfMessage())


async def forward(client: Peer, request: h11.Request, address: Address, reply: Replier) -> None:
    """Sends the request on a connection of its own, so that nobody has a reason to repeat it."""
    try:
        async with connected(address) as server:
            await _exchange(client, request, server, reply)
    except BROKEN:
        # A browser would send the request again if its connection just closed.
        await client.answer(request, 502, say("page.server_failed"))


async def _exchange(client: Peer, request: h11.Request, server: Peer, reply: Replier) -> None:
    connection = b"Upgrade" if header(request, b"upgrade") else b"close"
    headers = [*without(headers_of(request), b"expect"), (b"Connection", connection)]
    await server.send(h11.Request(method=request.method, target=request.target, headers=headers))
    if client.http.they_are_waiting_for_100_continue:
        await client.send(h11.InformationalResponse(status_code=100, headers=[]))
    async for chunk in client.body():
        await server.send(h11.Data(chunk))
    await server.send(h11.EndOfMessage())
    while isinstance(response := await server.receive(), h11.InformationalResponse):
        if response.status_code == 101:
            await client.send(response)
            await join(client, server)
            return
    if not isinstance(response, h11.Response):
        raise ConnectionResetError
    await reply(response, server.body(), client)


async def join(one: Peer, other: Peer) -> None:
    """Copies bytes both ways until either end closes."""

    async def copy(source: Peer, sink: Peer) -> None:
        with suppress(OSError):
            await sink.write(source.http.trailing_data[0])
            while data := await source.reader.read(_CHUNK_BYTES):
                await sink.write(data)
        sink.writer.close()

    await asyncio.gather(copy(one, other), copy(other, one))
