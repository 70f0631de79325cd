"""Gathers messages for a gRPC stream, where a write costs far more than what it carries."""

import asyncio
from collections.abc import AsyncIterator
from typing import Generic, TypeVar

from google.protobuf.message import Message

M = TypeVar("M", bound=Message)

_FULL_BYTES = 2**20


class Outbox(Generic[M]):
    """A queue that is read in batches: each holds what is waiting, and none waits to fill up."""

    def __init__(self) -> None:
        self._queue: asyncio.Queue[M] = asyncio.Queue()

    def put(self, message: M) -> None:
        self._queue.put_nowait(message)

    async def __aiter__(self) -> AsyncIterator[list[M]]:
        while True:
            batch = [await self._queue.get()]
            size = 0
            while not self._queue.empty():
                size += batch[-1].ByteSize()
                if size >= _FULL_BYTES:
                    break
                batch.append(self._queue.get_nowait())
            yield batch
