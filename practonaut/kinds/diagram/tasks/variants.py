"""Puts a variant's labels into a goal and an oracle, and refuses those that would mislead."""

from collections.abc import Iterator, Mapping
from typing import Any

from practonaut.base.errors import BadInput
from practonaut.base.suggestions import did_you_mean
from practonaut.kinds.diagram.board.items import Items
from practonaut.kinds.diagram.board.labels import comparable, in_variant, quoted
from practonaut.worlds.formats import Oracle, WorldFile
from practonaut.worlds.variants import is_in_a_prompt, require_placeholders

# The fields of conditions and actions that hold a label, or name something by one.
_LABELLED = {
    *("step", "steps", "from", "to", "anchor", "holder", "frame", "of"),
    *("label", "name", "exit_labels", "plain_texts", "also", "contains"),
    *("id", "ids", "target", "attached_to", "flow"),
    # Protobuf's other names for them, which `world.json` may use too.
    *("source", "exitLabels", "plainTexts"),
}


def relabelled(value: Any, labels: Mapping[str, str], key: str = "") -> Any:
    if isinstance(value, dict):
        return {key: relabelled(one, labels, key) for key, one in value.items()}
    if isinstance(value, list):
        return [relabelled(one, labels, key) for one in value]
    is_label = key in _LABELLED and isinstance(value, str)
    return in_variant(value, labels) if is_label else value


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
    for label in file.labels:
        is_shown = is_in_a_prompt(label, file)
        if comparable(label) not in public and (is_shown or not _may_use(oracle, label)):
            raise BadInput(
                f"labels.{label}: neither the drawing nor the goal has the label {quoted(label)}."
                + did_you_mean(label, public)
            )
    require_placeholders(file, asked, public, [*public, *expressions])


def _may_use(oracle: Oracle | None, label: str) -> bool:
    """A world can be handed on without its oracle, and must still load."""
    if oracle is None:
        return True
    answers = [oracle.reference, *(miss.actions(oracle.reference) for miss in oracle.near_misses)]
    return label in _labels_in([move.params for moves in answers for move in moves])


def _labels_in(value: Any, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        yield from (label for key, one in value.items() for label in _labels_in(one, key))
    elif isinstance(value, list):
        yield from (label for one in value for label in _labels_in(one, key))
    elif key in _LABELLED and isinstance(value, str):
        yield value
