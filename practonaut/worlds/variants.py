"""Picks the variant of a task's `labels` that a seed stands for, and puts it into the prompt."""

import re
from collections.abc import Mapping
from typing import Any

from practonaut.base.errors import BadInput
from practonaut.worlds.formats import WorldFile

PLACEHOLDER = re.compile(r"\{([^{}]+)\}")


def variant_count(file: WorldFile, language: Any) -> int:
    return max((len(row.get(language, ())) for row in file.labels.values()), default=0) or 1


def variant_of(file: WorldFile, seed: int, language: Any) -> dict[str, str]:
    """What each label becomes. A label with no variants in the language is left out."""
    count = variant_count(file, language)
    rows = {label: row[language] for label, row in file.labels.items() if language in row}
    for label, variants in rows.items():
        if len(variants) != count:
            raise BadInput(f"labels.{label}.{language} needs {count} variants, as the others have.")
    return {label: variants[seed % count] for label, variants in rows.items()}


def fill_prompt(prompt: str, file: WorldFile, labels: Mapping[str, str]) -> str:
    """Replaces each {Label}. Braces around any other text stay as they are."""

    def replacement(found: re.Match[str]) -> str:
        label = found[1]
        return labels.get(label, label) if label in file.labels else found[0]

    return PLACEHOLDER.sub(replacement, prompt)
