"""Puts a variant's labels into a goal and an oracle, and refuses those that would mislead."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from practonaut.base.errors import BadInput
from practonaut.base.suggestions import did_you_mean
from practonaut.kinds.diagram.board.items import Items
from practonaut.kinds.diagram.board.labels import comparable, quoted
from practonaut.worlds.formats import Oracle, WorldFile
from practonaut.worlds.variants import PLACEHOLDER

# The fields of conditions and actions that hold a label, or name something by one.
_LABELLED = {
    *("step", "steps", "from", "to", "anchor", "holder", "frame", "of"),
    *("label", "name", "exit_labels", "plain_texts"),
    *("id", "ids", "target", "attached_to", "flow"),
}
_QUOTE = "[\"'`“”„‘’‚«»]"


def relabelled(value: Any, labels: Mapping[str, str], key: str = "") -> Any:
    if isinstance(value, dict):
        return {key: relabelled(one, labels, key) for key, one in value.items()}
    if isinstance(value, list):
        return [relabelled(one, labels, key) for one in value]
    is_label = key in _LABELLED and isinstance(value, str)
    return labels.get(value, labels.get(comparable(value), value)) if is_label else value


def relabelled_oracle(oracle: Oracle, labels: Mapping[str, str]) -> Oracle:
    def walk(value: Any) -> Any:
        if isinstance(value, dict):
            return {
                k: relabelled(v, labels) if k == "params" else walk(v) for k, v in value.items()
            }
        return [*map(walk, value)] if isinstance(value, list) else value

    return Oracle.model_validate(walk(oracle.model_dump())) if labels else oracle


def require_consistent(file: WorldFile, start: Items, oracle: Oracle | None) -> None:
    """Raises `BadInput` if a variant's prompt would name other labels than its board and goal."""
    bodies = [body for one in file.conditions for body in one.values()]
    asked = {*_labels_in([*bodies, file.guard])}
    drawn = {getattr(item, "label", "") or getattr(item, "name", "") for item in start.values()}
    public = {*map(comparable, asked | drawn)} - {""}
    expressions = [getattr(item, "condition", "") for item in start.values()]
    expressions += [str(body.get("condition", "")) for body in bodies if isinstance(body, dict)]
    prompts = {"prompt": (file.language, file.prompt)} | {
        f"translations.{language}.prompt": (language, wording.prompt)
        for language, wording in file.translations.items()
    }
    for label in file.labels:
        is_shown = any(f"{{{label}}}" in prompt for _, prompt in prompts.values())
        if comparable(label) not in public and (is_shown or not _may_use(oracle, label)):
            raise BadInput(
                f"labels.{label}: neither the drawing nor the goal has the label {quoted(label)}."
                + did_you_mean(label, public)
            )
    for where, (language, prompt) in prompts.items():
        for found in PLACEHOLDER.finditer(prompt):
            # A label, or a flow's condition, may have braces of its own.
            is_literal = any(found[0] in text for text in (*public, *expressions))
            if found[1] not in file.labels and not is_literal:
                hint = did_you_mean(found[1], file.labels)
                raise BadInput(f'{where}: {found[0]} has no entry in "labels".{hint}')
        for label, row in file.labels.items():
            if {*row.get(language, ())} - {label} and _spells_out(prompt, label, asked, public):
                raise BadInput(
                    f"{where}: {quoted(label)} has variants, so write it as {{{label}}}."
                )


def _may_use(oracle: Oracle | None, label: str) -> bool:
    """A world can be handed on without its oracle, and must still load."""
    if oracle is None:
        return True
    answers = [oracle.reference, *(miss.actions(oracle.reference) for miss in oracle.near_misses)]
    return label in _labels_in([move.params for moves in answers for move in moves])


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


def _labels_in(value: Any, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        yield from (label for key, one in value.items() for label in _labels_in(one, key))
    elif isinstance(value, list):
        yield from (label for one in value for label in _labels_in(one, key))
    elif key in _LABELLED and isinstance(value, str):
        yield value
