"""When two labels are the same, and how one is shown in a sentence."""

import json
import unicodedata
from collections.abc import Mapping


def comparable(label: str) -> str:
    """NFC, with each run of whitespace as one space. Case counts."""
    return " ".join(unicodedata.normalize("NFC", label).split())


def in_variant(label: str, labels: Mapping[str, str]) -> str:
    """What a variant makes of a label. One that it does not change keeps its own spelling."""
    if label in labels:
        return labels[label]
    wanted = comparable(label)
    new = next((new for old, new in labels.items() if comparable(old) == wanted), label)
    return label if comparable(new) == wanted else new


def quoted(label: str) -> str:
    return json.dumps(comparable(label), ensure_ascii=False)
