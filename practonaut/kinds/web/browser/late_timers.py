"""Lets a page's late timers run, as one of them may save what the agent has entered."""

import asyncio
import time
from contextlib import suppress

from practonaut.kinds.web.browser.tab import Hung, Interrupted, Tab
from practonaut.kinds.web.browser.window import POLL_SECONDS, Window
from practonaut.runtime.browser.devtools import CommandFailed

# Enough for the slowest timer that `page/timers.ts` follows. A page may make up input without end.
_MOST_SECONDS = 16


async def run_late_timers(window: Window) -> bool:
    """Returns whether any has run since the last call. What they sent is answered by then."""
    deadline = time.monotonic() + _MOST_SECONDS
    documents = [(tab, "") for tab in window.context.tabs]
    documents += [(window.tab, frame.document) for frame in window.frames]
    return any([await _run_in(tab, frame, deadline) for tab, frame in documents])


async def _run_in(tab: Tab, frame: str, deadline: float) -> bool:
    has_run = False
    # A page that cannot answer runs no timers either.
    with suppress(Interrupted, Hung, CommandFailed):
        while time.monotonic() < deadline:
            timers = await tab.call("catchUpOnTimers", frame=frame)
            if timers["has_run"]:
                has_run = True
                await tab.settle("settle")
            elif timers["is_waiting"]:
                await asyncio.sleep(POLL_SECONDS)
            else:
                break
    return has_run
