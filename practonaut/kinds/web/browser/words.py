"""What agents are told about a page: refusals, notices, and the words in its text."""

from pathlib import Path

from practonaut.base.catalogue import Catalogue
from practonaut.base.errors import Refusal

say = Catalogue("en", Path(__file__).parent)


def refusal(key: str, **values: object) -> Refusal:
    return Refusal("precondition_failed", say(f"refusal.{key}", **values))


class Notices:
    """What happened beside the page since the agent last saw it. Each is told once."""

    _MOST = 10
    _CHARACTERS = 500
    _BREAKDOWNS = ("hung", "replaced", "no_answer")

    def __init__(self) -> None:
        self._texts: list[str] = []
        self._left_out = 0
        # The latest that tells of a page which broke down, as any may on an overloaded machine.
        self.breakdown = ""

    def add(self, key: str, **values: object) -> None:
        text = say(f"notice.{key}", **values)[: self._CHARACTERS]
        if key in self._BREAKDOWNS:
            self.breakdown = text
        if text in self._texts:
            return
        if len(self._texts) < self._MOST:
            self._texts.append(text)
        else:
            self._left_out += 1

    def take(self) -> list[str]:
        texts = self._texts
        if self._left_out:
            texts.append(say("notice.more", count=self._left_out))
        self._texts = []
        self._left_out = 0
        return texts
