"""What the engine needs from a kind of app."""

import asyncio
from dataclasses import dataclass
from typing import Protocol

from practonaut.runtime.home import Home
from practonaut.v1.engine_pb2 import Job, Result


@dataclass(frozen=True)
class Engine:
    """What a kind is told of the process that it runs in."""

    home: Home
    # Such as "engine_0".
    name: str
    # The browser's program.
    executable: str
    # A kind sets this when only a new process will help.
    broken: asyncio.Event


class EngineKind(Protocol):
    """Runs the apps of one kind. It starts its browser when that is first needed."""

    async def warm_up(self, app: str) -> None:
        """Starts what the first job on this app would otherwise wait for."""

    async def run(self, job: Job) -> Result:
        """Jobs of different sessions run side by side."""

    async def aclose(self) -> None:
        """Ends all that it has started."""
