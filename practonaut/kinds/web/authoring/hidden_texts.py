"""Finds typed text that the prompt gives, and that the app stores only as a hash or a cipher."""

import re
from collections.abc import Iterable

from practonaut.base.mentions import mentions
from practonaut.kinds.web.authoring.takes import LONG_WORD, Take
from practonaut.kinds.web.goals.passwords import is_hash_of
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import Row, Scalar

_SECRET = re.compile(r"passw|pwd|secret|crypt|cipher|(^|[._])(pass|pw|pin)([._]|$)", re.IGNORECASE)
# Such as bcrypt's and Argon2's.
_HASH = re.compile(r"[\w{}]*\$[\w-]+\$\S{20,}")


def password_in(value: Scalar, take: Take, prompt: str) -> str | None:
    """The text of which the value is a hash."""
    return next((one for one in _given(take, prompt) if is_hash_of(text_of(value), one)), None)


def text_hidden_in(column: str, value: Scalar, take: Take, prompt: str) -> str | None:
    """For a value that differs in each take: a text that only it may hold."""
    given = _given(take, prompt)
    if any(is_hash_of(text_of(value), one) for one in _typed(take)):
        # The password is known, and the prompt leaves it to the agent.
        return None
    if _SECRET.search(column) or _HASH.fullmatch(text_of(value)):
        saved = _text_of(row for row in take.changes.values() if row)
        # The last, since a form asks for the old password first.
        return next((one for one in reversed(given) if not mentions(saved, one)), None)
    # Elsewhere a text may be a search, or be stored in another spelling.
    stored = _text_of([*take.start.rows.values(), *take.end.rows.values()]).casefold()
    for text in given:
        words = LONG_WORD.findall(text.casefold())
        if words and not any(word in stored for word in words):
            return text
    return None


def _typed(take: Take) -> list[str]:
    texts = (move.params.get("text") for move in take.moves)
    return list(dict.fromkeys(text for text in texts if isinstance(text, str) and text.strip()))


def _given(take: Take, prompt: str) -> list[str]:
    return [text for text in _typed(take) if mentions(prompt, text)]


def _text_of(rows: Iterable[Row]) -> str:
    return "\0".join(text_of(value) for row in rows for value in row.values())
