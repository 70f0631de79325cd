"""Gathers messages for a gRPC stream, where a write costs far more than what it carries."""

import asyncio
from collections.abc import AsyncIterator
from typing import Generic, TypeVar

from google.protobuf.message import Message

M = TypeVar("M", bound=Message)

_FULL_BYTES = 2**20


class Outbox(Generic[M]):
    """Gives, in order, all that has come since it was last asked. It never waits for more."""

    def __init__(self) -> None:
        self._queue: asyncio.Queue[M] = asyncio.Queue()

    def put(self, message: M) -> None:
        self._queue.put_nowait(message)

    async def __aiter__(self) -> AsyncIterator[list[M]]:
        while True:
            batch, size = [await self._queue.get()], 0
            while not self._queue.empty() and (size := size + batch[-1].ByteSize()) < _FULL_BYTES:
                batch.append(self._queue.get_nowait())
            yield batch
