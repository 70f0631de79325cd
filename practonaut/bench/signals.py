"""Lets the runs under way end in order when a bench is interrupted, so that their cost is known."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# Ctrl+C, a cancelled CI job, and a closed terminal.
_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def stopping_on_signal(stop: threading.Event) -> Iterator[None]:
    """A signal sets `stop`. `KeyboardInterrupt` comes after the block, or on a second Ctrl+C."""
    has_come = False

    def handle(number: int, frame: object) -> None:
        nonlocal has_come
        if not has_come:
            has_come = True
            stop.set()
        elif number == signal.SIGINT:
            raise KeyboardInterrupt

    # One that is ignored, as under nohup, stays so.
    heeded = [number for number in _SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    handlers = {number: signal.signal(number, handle) for number in heeded}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    if has_come:
        raise KeyboardInterrupt
