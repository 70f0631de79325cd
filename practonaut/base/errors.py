"""The failures that Practonaut explains to its users, each with its exit code."""

from typing import Literal

Code = Literal[
    "invalid_argument",
    "precondition_failed",
    "stale_revision",
    "app_refused",
    "budget_exhausted",
    "limit_exceeded",
    "session_ended",
    "engine_unavailable",
]


class PractonautError(Exception):
    """The base class of our errors. Each message says what happened and what to do."""

    exit_code = 3


class BadInput(PractonautError):
    """A file, a task or an option is at fault."""

    exit_code = 2


class StaleTask(BadInput):
    """A task's files are well formed, but do not fit its app or the app's seed."""


class Unavailable(PractonautError):
    """The environment failed: a process, the browser, the disk."""


class Outage(Unavailable):
    """The real app did not answer. Nothing changed, and the caller is not at fault."""

    code: Code = "engine_unavailable"


class NoVerdict(PractonautError):
    """The replay, the hashes and the export do not agree."""

    exit_code = 1


class Refusal(PractonautError):
    """The host would not do what a caller asked, and nothing changed."""

    exit_code = 2

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


def error_for(code: Code, message: str) -> Outage | Refusal:
    """The error that a reply's code stands for."""
    return Outage(message) if code == Outage.code else Refusal(code, message)
