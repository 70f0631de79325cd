"""Says what a failed request means: whose fault it is, and whether to try again."""

import re
from enum import Enum, auto

from pydantic_ai import exceptions

# Local servers and routers have no code for these that pydantic-ai knows, only words.
_OVERFLOW = re.compile(
    r"exceed_context_size_error|context (size|length|window)|model takes at most"
    r"|maximum model length|prompt is too long",
    re.I,
)
_MALFORMED_CALL = re.compile(
    r"tool_use_failed|error parsing tool call|failed to parse (input|tool call)"
    r"|does not match the expected .*format",
    re.I,
)
_NO_VISION = re.compile(
    r"(image|vision|multi-?modal)[^.]{0,60}(not |un|only )support"
    r"|not (a |support )[^.]{0,30}(image|vision|multi-?modal)",
    re.I,
)
_TEMPORARY = (
    exceptions.ModelRateLimitError,
    exceptions.ModelUnavailableError,
    exceptions.ModelServerError,
    exceptions.ModelConnectionError,
)


class Failure(Enum):
    OVERFLOW = auto()
    # It wrote a call that its own server could not read, or its provider refused its message.
    BAD_OUTPUT = auto()
    NO_VISION = auto()
    # Such as a rate limit or an outage.
    TEMPORARY = auto()
    # Such as a wrong key, an unknown model or a spent quota.
    LASTING = auto()


def failure_of(error: Exception) -> Failure:
    if isinstance(error, exceptions.ModelContextWindowExceededError):
        return Failure.OVERFLOW
    if isinstance(error, exceptions.ContentFilterError):
        return Failure.BAD_OUTPUT
    if isinstance(error, exceptions.ModelRequestRejectedError | exceptions.ModelServerError):
        # A server may quote the model's output, which can hold any words, so this comes first.
        if _MALFORMED_CALL.search(str(error)):
            return Failure.BAD_OUTPUT
        if _OVERFLOW.search(str(error)):
            return Failure.OVERFLOW
        if _NO_VISION.search(str(error)):
            return Failure.NO_VISION
    return Failure.TEMPORARY if isinstance(error, _TEMPORARY) else Failure.LASTING
