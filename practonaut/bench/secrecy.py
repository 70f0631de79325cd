"""Keeps keys and tokens out of reports and logs."""

import os
import re
from functools import partial
from typing import Any

import orjson

from practonaut.v1.host_pb2 import Record

_NAME = r"\w*(?:KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL|CUSTOM_HEADERS)\w*"
_SHORTEST = 8
_WELL_KNOWN = re.compile(rb"\b(sk-[\w-]{16,}|AIza[\w-]{30,}|gh[pousr]_\w{30,})")
_ARGUMENT = re.compile(rf"((?:--[\w-]*?{_NAME}[ =]|\b{_NAME}=|Bearer )['\"]?)([^\s'\"]+)", re.I)
_URL_PASSWORD = re.compile(r"://[^\s:/@]*:([^\s/@]+)@")
_HIDDEN = b"[hidden]"

# Those that were typed into the agent's command.
_typed: set[str] = set()


def scrubbed(data: bytes, *more: str) -> bytes:
    return _without(_secrets(*more), data)


def scrubbed_json(value: Any, token: str) -> Any:
    """Scrubs each text in it, so that it stays JSON whatever a secret looks like."""
    return _scrubbed_texts(_secrets(token), value)


def scrub_record(record: Record, token: str) -> None:
    """Scrubs all that the agent said. What it wrote on the board is evidence, and stays."""
    clean = partial(_scrubbed_texts, _secrets(token))
    record.info.note, record.info.agent = clean([record.info.note, record.info.agent])
    for call in record.calls:
        call.arguments = orjson.dumps(clean(orjson.loads(call.arguments))).decode()
        call.message = clean(call.message)


def without_secrets(command: str) -> str:
    """The command as a report may show it. Its secrets are scrubbed from all output from now on."""
    found = [secret for _, secret in _ARGUMENT.findall(command)] + _URL_PASSWORD.findall(command)
    _typed.update(secret for secret in found if "{" not in secret)
    return scrubbed(os.fsencode(command)).decode(errors="replace")


def _secrets(*more: str) -> list[bytes]:
    held = (os.environ[name] for name in os.environ if re.fullmatch(_NAME, name, re.I))
    longest_first = sorted({*held, *_typed, *more}, key=len, reverse=True)
    return [os.fsencode(one) for one in longest_first if len(one) >= _SHORTEST]


def _scrubbed_texts(secrets: list[bytes], value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _scrubbed_texts(secrets, one) for key, one in value.items()}
    if isinstance(value, list):
        return [_scrubbed_texts(secrets, one) for one in value]
    if isinstance(value, str):
        return _without(secrets, value.encode(errors="replace")).decode()
    return value


def _without(secrets: list[bytes], data: bytes) -> bytes:
    for secret in secrets:
        data = data.replace(secret, _HIDDEN)
    return _WELL_KNOWN.sub(_HIDDEN, data)
