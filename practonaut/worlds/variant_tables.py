"""Reads a table of variants, and puts it into a task's `labels` and prompts."""

import csv
import io
from collections.abc import Mapping
from pathlib import Path

from practonaut.base.errors import BadInput
from practonaut.base.files import read_file
from practonaut.worlds.formats import Language, Wording, WorldFile
from practonaut.worlds.variants import with_placeholders

# Each value as the task has it, with its variants.
Table = Mapping[str, list[str]]

_MOST_BYTES = 2**20


def read_table(path: Path) -> Table:
    """A CSV file. Its first line has the task's own values, and each further line is a variant."""
    try:
        text = read_file(path, _MOST_BYTES).decode("utf-8-sig")
        lines = list(csv.reader(io.StringIO(text, newline=None), strict=True))
    except (UnicodeDecodeError, csv.Error) as error:
        raise BadInput(f"{path} is not a CSV file in UTF-8: {error}.") from None
    rows = [[cell.strip() for cell in line] for line in lines if "".join(line).strip()]
    if len(rows) < 2:
        raise BadInput(f"{path} needs a line with the task's own values, and one for each variant.")
    labels = rows[0]
    for number, row in enumerate(rows, 1):
        if len(row) != len(labels) or not all(row):
            raise BadInput(
                f"Row {number} of {path} needs {len(labels)} values, none of them empty, "
                "with commas between them."
            )
    if len(set(labels)) < len(labels):
        raise BadInput(f"The first row of {path} has a value twice. Keep one of the two columns.")
    return {label: [row[at] for row in rows[1:]] for at, label in enumerate(labels)}


def with_labels(file: WorldFile, tables: Mapping[Language, Table]) -> WorldFile:
    """`tables` has one for each of the task's languages."""
    own = tables[file.language]
    if any(table.keys() != own.keys() for table in tables.values()):
        raise BadInput("The tables of all languages need the same first row.")
    prompt = _marked_prompt(file.prompt, own)
    fields = {
        "prompt": prompt,
        "labels": {label: {key: one[label] for key, one in tables.items()} for label in own},
    }
    translations = {
        language: Wording(title=one.title, prompt=_marked_prompt(one.prompt, tables[language]))
        for language, one in file.translations.items()
    }
    for language, wording in translations.items():
        for label in own:
            if (f"{{{label}}}" in prompt) != (f"{{{label}}}" in wording.prompt):
                raise BadInput(
                    f'Only one of the prompts in "{file.language}" and "{language}" has "{label}", '
                    "or its first variant. Both must change with the variant."
                )
    return file.model_copy(update=fields | ({"translations": translations} if translations else {}))


def _marked_prompt(prompt: str, table: Table) -> str:
    """A translated prompt has the first variant's words, which may be translated too."""
    spellings = {variants[0]: label for label, variants in table.items()}
    return with_placeholders(prompt, table, spellings)
