"""Puts a variant's values into a web task's goal, setup and oracle.

A text that is just a label becomes its variant, and so does a {Label} inside a longer text.
"""

from collections.abc import Callable, Mapping
from datetime import date
from typing import Any

from practonaut.base.errors import BadInput
from practonaut.base.suggestions import did_you_mean
from practonaut.kinds.web.tasks.typed_dates import with_dates
from practonaut.worlds.formats import Oracle, WorldFile
from practonaut.worlds.variants import PLACEHOLDER, filled_in, is_in_a_prompt, require_placeholders

# What lies under these keys is the app's data. All else names tables, actions and conditions.
_DATA = ("values", "where", "answer", "params")


def relabelled(value: Any, labels: Mapping[str, str]) -> Any:
    def variant(text: str, is_data: bool) -> str:
        return labels[text] if is_data and text in labels else filled_in(text, labels)

    return _with_texts(value, variant) if labels else value


def relabelled_oracle(oracle: Oracle, labels: Mapping[str, str]) -> Oracle:
    """It also gets today's dates."""
    dated = _with_texts(oracle.model_dump(), lambda text, _: with_dates(text, date.today()))
    return Oracle.model_validate(relabelled(dated, labels))


def require_consistent(file: WorldFile, oracle: Oracle | None) -> None:
    """Raises `BadInput` if a variant's prompt would name other values than its goal."""
    asked = _labels_in([file.conditions, file.guard, file.setup])
    # A question can vary in what the reference looks up, and keep its goal.
    used = asked | _labels_in(oracle.model_dump()) if oracle else asked | file.labels.keys()
    # A look-up describes what to find, and its goal has what is found, under another label.
    is_look_up = file.hide_conditions and not asked.isdisjoint(file.labels)
    for label in file.labels:
        if label not in used and is_in_a_prompt(label, file) and not is_look_up:
            raise BadInput(
                f'labels.{label}: the prompt has it, but the goal has no value "{label}".'
                + did_you_mean(label, asked)
            )
    require_placeholders(file, asked, asked, asked)


def require_used(file: WorldFile, oracle: Oracle) -> None:
    """Raises `BadInput` if a label is nowhere in the task, as after a typo."""
    used = _labels_in([file.conditions, file.guard, file.setup, oracle.model_dump()])
    for label in file.labels:
        if label not in used and not is_in_a_prompt(label, file):
            raise BadInput(f'The task has no value "{label}".{did_you_mean(label, used)}')


def _labels_in(value: Any) -> set[str]:
    found: set[str] = set()

    def note(text: str, is_data: bool) -> str:
        found.update(PLACEHOLDER.findall(text), [text] if is_data else [])
        return text

    _with_texts(value, note)
    return found


def _with_texts(value: Any, change: Callable[[str, bool], str], is_data: bool = False) -> Any:
    """A copy in which `change` has had each text, and whether it is the app's data."""
    if isinstance(value, dict):
        return {k: _with_texts(one, change, is_data or k in _DATA) for k, one in value.items()}
    if isinstance(value, list):
        return [_with_texts(one, change, is_data) for one in value]
    return change(value, is_data) if isinstance(value, str) else value
