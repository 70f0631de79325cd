"""A local practice gym for AI agents on real apps."""

from importlib import import_module
from typing import TYPE_CHECKING

from practonaut.base.errors import PractonautError, Refusal

if TYPE_CHECKING:
    from practonaut.api.sessions import (
        AsyncSession,
        Session,
        open_app,
        open_async_app,
        open_async_session,
        open_session,
    )
    from practonaut.worlds.family_tasks import rows_of

__all__ = [
    "AsyncSession",
    "PractonautError",
    "Refusal",
    "Session",
    "open_app",
    "open_async_app",
    "open_async_session",
    "open_session",
    "rows_of",
]
__version__ = "0.1.0"
# Goes up with each change that can change a verdict.
CHECKER_VERSION = 2


def __getattr__(name: str) -> object:
    """Imports the client only when it is used, so that the command starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "worlds.family_tasks" if name == "rows_of" else "api.sessions"
    return getattr(import_module(f"practonaut.{module}"), name)
