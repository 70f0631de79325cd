"""Puts edits into words. The catalogues have several wordings of each phrase, one on a line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from random import Random

from practonaut.base.catalogue import Catalogue
from practonaut.kinds.diagram.board.labels import quoted
from practonaut.worlds.formats import Wording

# A longer task is always written as a list.
_MOST_SENTENCES_IN_A_PARAGRAPH = 3


@dataclass(frozen=True)
class Phrase:
    """A key of the catalogues. Each value is a phrase, a label to quote, or a list of labels."""

    key: str
    values: Mapping[str, "Phrase | str | list[str]"] = field(default_factory=dict)


@cache
def _catalogue(language: str) -> Catalogue:
    return Catalogue(language, Path(__file__).parent)


def wording_of(sentences: Sequence[Phrase], app: str, language: str, chance: Random) -> Wording:
    writer = _Writer(app, language, chance)
    lines = [writer.text(sentence) for sentence in sentences]
    closing = writer.text(Phrase("closing"))
    layouts = ["bullets", "numbers"] if len(lines) > 1 else []
    if len(lines) <= _MOST_SENTENCES_IN_A_PARAGRAPH:
        layouts.append("paragraph")
    match chance.choice(layouts):
        case "paragraph":
            prompt = " ".join([*lines, closing])
        case layout:
            items = (
                f"- {line}" if layout == "bullets" else f"{number}. {line}"
                for number, line in enumerate(lines, 1)
            )
            prompt = "\n".join([writer.text(Phrase("opening")), *items, closing])
    title = _catalogue(language)("title.many" if len(lines) > 1 else "title.one", count=len(lines))
    return Wording(title=title, prompt=prompt)


class _Writer:
    """Chooses wordings in one language. An app's own table comes before the common one."""

    def __init__(self, app: str, language: str, chance: Random) -> None:
        self._say = _catalogue(language)
        self._wordings = {**self._say.table("common"), **self._say.table(app)}
        self._words = self._say.table(f"{app}_words")
        self._chance = chance

    def text(self, phrase: Phrase, case: str = "") -> str:
        wordings = self._wordings[f"{phrase.key}_{case}" if case else phrase.key]
        values = {name: self._value(value) for name, value in phrase.values.items()}
        return self._chance.choice(wordings.splitlines()).format(**self._words, **values)

    def _value(self, value: Phrase | str | list[str]) -> object:
        if isinstance(value, Phrase):
            return _Inflected(self, value)
        if isinstance(value, list):
            return self._say.listed([*map(quoted, value)])
        return quoted(value)


@dataclass(frozen=True)
class _Inflected:
    """A phrase within another. `{steps:dative,}` asks for a case, and says that more words follow.

    A German phrase that ends in a clause ends with a comma, which is kept only in that event.
    """

    writer: _Writer
    phrase: Phrase

    def __format__(self, spec: str) -> str:
        text = self.writer.text(self.phrase, spec.removesuffix(","))
        return text if spec.endswith(",") else text.removesuffix(",")
