"""Blocking calls for async callers: sessions run side by side, and each one's calls in order."""

import asyncio
import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from threading import Lock
from typing import Any, TypeVar

R = TypeVar("R")

_MOST_THREADS = 64


class CallQueue:
    """One session's queue. It holds a thread only while it has work, and belongs to no loop."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[Callable[[], Any], Future[Any]]] = deque()
        self._lock = Lock()

    async def run(self, work: Callable[[], R]) -> R:
        """If this is cancelled, work that has begun still ends before the next begins."""
        outcome: Future[R] = Future()
        answer = asyncio.wrap_future(outcome)
        with self._lock:
            self._waiting.append((work, outcome))
            if len(self._waiting) == 1:
                _threads(os.getpid()).submit(self._drain)
        return await answer

    def _drain(self) -> None:
        while True:
            work, outcome = self._waiting[0]
            if outcome.set_running_or_notify_cancel():
                try:
                    outcome.set_result(work())
                except BaseException as error:
                    outcome.set_exception(error)
            with self._lock:
                self._waiting.popleft()
                if not self._waiting:
                    return


@cache
def _threads(process: int) -> ThreadPoolExecutor:
    """A forked process has none of its parent's threads."""
    return ThreadPoolExecutor(_MOST_THREADS, "practonaut")
