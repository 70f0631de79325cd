"""Explains a failure to a person, in the page's language. The host words them for agents."""

import re
import tomllib
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

from practonaut.base.catalogue import LANGUAGES
from practonaut.base.errors import BadInput, NoVerdict, Outage, PractonautError, Refusal
from practonaut.client.connection import NoSession
from practonaut.client.replies import Json
from practonaut.kinds.diagram.goals.catalogue import catalogue_for

# After a label, an agent is told the item's short id, which the page does not show.
_SHORT_ID = re.compile(r'(?<=") \(\w+\)$')


def explained(error: PractonautError, language: str) -> Json:
    """Where only the kind of failure has a sentence, the host's own words are the `detail`."""
    language = language if language in LANGUAGES else LANGUAGES[0]
    code, original = _code_of(error), str(error)
    if message := _translated(original, language):
        return {"code": code, "message": message}
    if code == "bad_input":
        return {"code": code, "message": original}
    return {"code": code, "message": _sentences()["code"][code][language], "detail": original}


def in_language(original: str, language: str) -> str:
    """A sentence from a part that speaks only English. One that is not listed stays as it is."""
    return _translated(original, language) or original


def _code_of(error: PractonautError) -> str:
    match error:
        case Refusal() | Outage():
            return error.code
        case NoSession():
            return "no_session"
        case BadInput():
            return "bad_input"
        case NoVerdict():
            return "no_verdict"
    return "unavailable"


def _translated(original: str, language: str) -> str | None:
    for entry in _sentences()["message"]:
        if found := _pattern(entry["original"]).fullmatch(original):
            values = {name: _value(text, language) for name, text in found.groupdict().items()}
            template: str = entry.get(language, entry["original"])
            return template.format(**values)
    return None


def _value(text: str, language: str) -> str:
    """A label stays as it is, in its quotes. The name of a field or a shape is translated."""
    return catalogue_for(language).words.get(text) or _SHORT_ID.sub("", text)


@cache
def _pattern(template: str) -> re.Pattern[str]:
    pieces = []
    for literal, name, _, _ in Formatter().parse(template):
        pieces.append(re.escape(literal))
        if name:
            pieces.append(f"(?P<{name}>.*?)")
    return re.compile("".join(pieces), re.DOTALL)


@cache
def _sentences() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
