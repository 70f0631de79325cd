"""Who a token stands for. An agent's is derived from the owner's, so none is stored."""

import hmac
from dataclasses import dataclass

from practonaut.base.errors import BadInput

_SIGNATURE_DIGITS = 32


class BadToken(BadInput):
    """The token is neither the owner's nor an agent's."""


class NotAllowed(BadInput):
    """The token is valid, but not for this call."""


@dataclass(frozen=True)
class Tokens:
    """An agent's token is its session's id, a dot, and a signature of that id."""

    owner: str

    def for_agent(self, session: str) -> str:
        signature = hmac.digest(self.owner.encode(), session.encode(), "sha256").hex()
        return f"{session}.{signature[:_SIGNATURE_DIGITS]}"

    def session_of(self, authorization: str) -> str | None:
        """The one session that an agent's token opens, or None for the owner's token."""
        token = authorization.removeprefix("Bearer ")
        session, dot, _ = token.partition(".")
        expected = self.for_agent(session) if dot else self.owner
        if not hmac.compare_digest(token.encode(), expected.encode()):
            raise BadToken("The token is missing or wrong. Send `authorization: Bearer TOKEN`.")
        return session if dot else None
