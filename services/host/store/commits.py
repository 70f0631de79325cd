"""Lets changes that are under way at the same time share one commit, and so one `fsync`."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

Change = TypeVar("Change")

_LONGEST_WAIT_SECONDS = 0.005


class Commits(Generic[Change]):
    """Group commit. A change that is the only one under way is written at once."""

    def __init__(self, write: Callable[[Sequence[Change]], None]) -> None:
        # How many changes are being made, those that wait here too.
        self.under_way = 0
        self._write = write
        self._waiting: list[tuple[Change, asyncio.Future[None]]] = []
        self._timer: asyncio.TimerHandle | None = None

    async def commit(self, change: Change) -> None:
        """Returns once the change is on disk. A failed write fails all that shared it."""
        loop = asyncio.get_running_loop()
        written: asyncio.Future[None] = loop.create_future()
        self._waiting.append((change, written))
        # Write once half of the changes are waiting. The rest keep the engines busy meanwhile.
        if 2 * len(self._waiting) >= self.under_way:
            self._flush()
        elif self._timer is None:
            self._timer = loop.call_later(_LONGEST_WAIT_SECONDS, self._flush)
        await written

    def _flush(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None
        waiting = self._waiting
        self._waiting = []
        try:
            self._write([change for change, _ in waiting])
        except Exception as error:
            for _, written in waiting:
                written.set_exception(error)
        else:
            for _, written in waiting:
                written.set_result(None)
