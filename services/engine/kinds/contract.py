"""What the engine needs from a kind of app."""

from pathlib import Path
from typing import Any, Protocol

from practonaut.v1.engine_pb2 import Job


class EngineKind(Protocol):
    """How the engine opens the apps of one kind, and what it asks of their pages."""

    def page_folder(self, app: str) -> Path:
        """The app's bundled page, which the engine serves to the browser."""

    def command_for(self, job: Job) -> dict[str, Any]:
        """What the app's hidden page is sent for a job that needs no visible editor."""
