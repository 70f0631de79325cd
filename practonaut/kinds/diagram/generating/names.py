"""Which labels a prompt can quote, so that a reader finds one item and no other."""

import re
import unicodedata
from collections import Counter

from practonaut.kinds.diagram.board.items import Items
from practonaut.kinds.diagram.board.labels import comparable

_LONGEST_LABEL = 50
# These would end the quotation or need an escape, or look as if they did.
_QUOTING = re.compile(r'["\\“”„«»]')
_LOOKALIKES = str.maketrans("1i0", "llo")
_WORD = re.compile(r"(?<!\S)[^\W\d_]{4,}(?!\S)")
# Labels for what is new. Each is a word in English and in German, so both prompts share one goal.
NEW_LABELS = (
    *("Audit", "Backup", "Briefing", "Budget", "Cache", "Checkout", "Dashboard", "Deadline"),
    *("Download", "Export", "Feedback", "Filter", "Firewall", "Hotline", "Import", "Index"),
    *("Interview", "Journal", "Login", "Marketing", "Monitoring", "Newsletter", "Onboarding"),
    *("Parser", "Portal", "Ranking", "Release", "Reporting", "Review", "Rollout", "Sandbox"),
    *("Scanner", "Screening", "Support", "Tracking", "Training", "Update", "Upload", "Workshop"),
)
ARROW_LABELS = ("optional", "online", "offline", "live", "normal", "Standard", "Express", "Retry")
SUFFIXES = ("(v2)", "(Beta)", "(Demo)", "(Pilot)", "(optional)", "(offline)")


def is_quotable(label: str) -> bool:
    """Whether it is short, has a letter, and reads the same inside quotation marks."""
    return (
        len(label) <= _LONGEST_LABEL
        and label.isprintable()
        and any(map(str.isalpha, label))
        and not _QUOTING.search(label)
    )


class Names:
    """All the texts of a board: those of its steps, its frames and its arrows."""

    def __init__(self, items: Items) -> None:
        self._texts = {
            id: text
            for id, item in items.items()
            if (text := getattr(item, "label", "") or getattr(item, "name", ""))
        }
        # A line of a longer text may be taken for its name, so it counts as well.
        self._readings = Counter(
            reading
            for text in self._texts.values()
            for reading in {*map(_at_a_glance, [text, *text.splitlines()])}
        )
        self._everything = "\0".join(map(_at_a_glance, self._texts.values()))

    def is_distinct(self, label: str) -> bool:
        """Whether a prompt can quote this label of the board, and no other text looks like it."""
        return is_quotable(label) and self._readings[_at_a_glance(label)] == 1

    def is_unused(self, text: str) -> bool:
        """Whether no text of the board has anything like it in it."""
        return _at_a_glance(text) not in self._everything

    def shared_words(self, most: int) -> dict[str, list[str]]:
        """Words that two to `most` items have, and that are in no other text, with those ids."""
        ids_with: dict[str, list[str]] = {}
        for id, text in self._texts.items():
            for word in dict.fromkeys(_WORD.findall(comparable(text))):
                ids_with.setdefault(word, []).append(id)
        new_texts = _at_a_glance("".join((*NEW_LABELS, *ARROW_LABELS, *SUFFIXES)))
        return {
            word: ids
            for word, ids in sorted(ids_with.items())
            if 1 < len(ids) <= most
            and self._everything.count(_at_a_glance(word)) == len(ids)
            and _at_a_glance(word) not in new_texts
        }


def _at_a_glance(text: str) -> str:
    """Without case, accents, spaces and punctuation, and with similar characters made equal."""
    letters = filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold())
    return "".join(letters).translate(_LOOKALIKES)
