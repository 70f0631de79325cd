"""Keeps keys and tokens out of reports and logs."""

import os
import re

_NAME = r"\w*(?:KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL|CUSTOM_HEADERS)\w*"
_SHORTEST = 8
_WELL_KNOWN = re.compile(rb"\b(sk-[\w-]{16,}|AIza[\w-]{30,}|gh[pousr]_\w{30,})")
_ARGUMENT = re.compile(rf"((?:--[\w-]*?{_NAME}[ =]|\b{_NAME}=|Bearer )['\"]?)([^\s'\"]+)", re.I)
_HIDDEN = b"[hidden]"

# Those that were typed into the agent's command.
_typed: set[str] = set()


def scrubbed(data: bytes, *more: str) -> bytes:
    held = (value for name, value in os.environ.items() if re.fullmatch(_NAME, name, re.I))
    for secret in sorted({*held, *_typed, *more}, key=len, reverse=True):
        if len(secret) >= _SHORTEST:
            data = data.replace(os.fsencode(secret), _HIDDEN)
    return _WELL_KNOWN.sub(_HIDDEN, data)


def without_secrets(command: str) -> str:
    """The command as a report may show it. Its secrets are scrubbed from all output from now on."""
    _typed.update(found[2] for found in _ARGUMENT.finditer(command) if "{" not in found[2])
    return scrubbed(os.fsencode(command)).decode(errors="replace")
