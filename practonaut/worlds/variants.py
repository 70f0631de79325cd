"""Picks the variant of a task's `labels` that a seed stands for, and puts it into the prompt."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from practonaut.base.errors import BadInput
from practonaut.base.mentions import as_whole_words
from practonaut.base.suggestions import did_you_mean
from practonaut.worlds.formats import Language, WorldFile

PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
_WITHIN_A_NUMBER = "[.,:/-]"
_QUOTE = "[\"'`“”„‘’‚«»]"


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


def every_label(file: WorldFile, labels: Mapping[str, str]) -> dict[str, str]:
    """The variant, in which a label that it leaves out stays as it is."""
    return {label: labels.get(label, label) for label in file.labels}


def filled_in(text: str, labels: Mapping[str, str]) -> str:
    """Replaces each {Label}. Braces around any other text stay as they are."""
    return PLACEHOLDER.sub(lambda found: labels.get(found[1], found[0]), text)


def with_placeholders(
    text: str, labels: Collection[str], spellings: Mapping[str, str] | None = None
) -> str:
    """Writes each label as {Label}, where it stands as whole words. The longest comes first.

    `spellings` are other words for a label.
    """
    label_of = {**(spellings or {}), **{label: label for label in labels}}
    spelt = sorted((one for one in label_of if not {*one} & {*"{}"}), key=len, reverse=True)
    if not spelt:
        return text
    choices = (rf"(\{{{re.escape(one)}\}}|{_standing_alone(one)})" for one in spelt)
    return re.sub(
        "|".join(choices), lambda found: f"{{{label_of[spelt[(found.lastindex or 1) - 1]]}}}", text
    )


def _standing_alone(label: str) -> str:
    """The label "9" is no part of "9.50", "2026-9-1" or "555-9"."""
    before = rf"(?<!\d{_WITHIN_A_NUMBER})" if label[0].isdigit() else ""
    after = rf"(?!{_WITHIN_A_NUMBER}\d)" if label[-1].isdigit() else ""
    return before + as_whole_words(label.split()) + after


def is_in_a_prompt(label: str, file: WorldFile) -> bool:
    return any(f"{{{label}}}" in prompt for _, prompt in _prompts(file).values())


def require_placeholders(
    file: WorldFile, asked: Collection[str], public: Collection[str], literals: Collection[str]
) -> None:
    """Raises `BadInput` if a prompt would not change with the variant as the goal does.

    `asked` are the goal's labels, and `public` those of the goal and the start. `literals` are the
    texts that may have braces of their own.
    """
    for where, (language, prompt) in _prompts(file).items():
        for found in PLACEHOLDER.finditer(prompt):
            if found[1] not in file.labels and not any(found[0] in text for text in literals):
                hint = did_you_mean(found[1], file.labels)
                raise BadInput(f'{where}: {found[0]} has no entry in "labels".{hint}')
        for label, row in file.labels.items():
            if {*row.get(language, ())} - {label} and _spells_out(prompt, label, asked, public):
                raise BadInput(f'{where}: "{label}" has variants, so write it as {{{label}}}.')


def _prompts(file: WorldFile) -> dict[str, tuple[Language, str]]:
    """Each prompt with its language, by its field."""
    return {"prompt": (file.language, file.prompt)} | {
        f"translations.{language}.prompt": (language, wording.prompt)
        for language, wording in file.translations.items()
    }


def _spells_out(prompt: str, label: str, asked: Collection[str], public: Collection[str]) -> bool:
    """In quotes or, where it can hardly be an ordinary word, without."""
    word = re.escape(label)
    if re.search(_QUOTE + word + _QUOTE, prompt):
        return True
    if label not in asked or label.islower() or f"{{{label}}}" in prompt:
        return False
    for longer in (other for other in public if label in other and other != label):
        prompt = prompt.replace(longer, "")
    return re.search(rf"[\w,] {word}(?!\w)", prompt) is not None
