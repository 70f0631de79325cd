"""Explains a failure to a person, in the page's language. The host words them for agents."""

import tomllib

from practonaut.base.catalogue import LANGUAGES
from practonaut.base.errors import BadInput, NoVerdict, Outage, PractonautError, Refusal
from practonaut.client.connection import NoSession
from practonaut.client.replies import Json
from practonaut.services.player.kinds import PLAYERS
from practonaut.services.player.translations import FAILURES_FILE, translated

_SENTENCES_BY_CODE = tomllib.loads(FAILURES_FILE.read_text(encoding="utf-8"))["code"]


def explained(error: PractonautError, language: str) -> Json:
    """A message with no translation gets the sentence for its code, and becomes the `detail`."""
    language = language if language in LANGUAGES else LANGUAGES[0]
    code = _code_of(error)
    original = str(error)
    of_kinds = [player.translations for player in PLAYERS.values()]
    if message := translated(original, language, of_kinds):
        return {"code": code, "message": message}
    if code == "bad_input":
        return {"code": code, "message": original}
    return {"code": code, "message": _SENTENCES_BY_CODE[code][language], "detail": original}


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
