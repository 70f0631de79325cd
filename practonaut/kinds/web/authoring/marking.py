"""Marks the places in a web task's goal and oracle at which a variant puts its own values."""

from collections.abc import Mapping, Sequence
from typing import Any

from practonaut.base.errors import BadInput
from practonaut.base.mentions import mentions
from practonaut.base.suggestions import did_you_mean
from practonaut.kinds.web.goals.language import Changed, Match, number_in
from practonaut.kinds.web.goals.resolving import ResolvedGoal
from practonaut.kinds.web.goals.values import text_of
from practonaut.kinds.web.rows.model import table_of
from practonaut.kinds.web.tasks.variants import require_used
from practonaut.worlds.formats import Oracle, WorldFile
from practonaut.worlds.variants import with_placeholders

_SUBJECTS = ("changed", "removed", "row")
_TESTS_OF_COLUMNS = ("values", "where")
_TESTS_OF_A_TEXT = ("is", "one_of", "contains", "lacks", "words", "password")


def marked_task(
    file: WorldFile, oracle: Oracle, resolved: ResolvedGoal, rewritten: Sequence[str]
) -> tuple[WorldFile, Oracle]:
    """`file` has its `labels` already. In the `rewritten` columns, a variant changes the start."""
    marker = _Marker(file, resolved)
    fields = {"conditions": marker.part(file.conditions)}
    if file.guard:
        fields["guard"] = marker.part(file.guard)
    if setup := [*file.setup, *marker.setup(rewritten)]:
        fields["setup"] = setup
    marked = file.model_copy(update=fields), marker.oracle(oracle)
    require_used(*marked)
    return marked


class _Marker:
    def __init__(self, file: WorldFile, resolved: ResolvedGoal) -> None:
        self._labels = file.labels
        self._resolved = resolved
        # The labels that a text keeps as they are, by the text's words.
        self._kept: dict[str, set[str]] = {}
        for fields, condition in zip(file.conditions, resolved.goal.conditions, strict=True):
            if isinstance(condition, Changed) and not self._is_another_row_by_variant(fields):
                self._keep_what_the_row_had(condition)

    def part(self, part: Any) -> Any:
        """A condition, a link or the guard, or a list of them."""
        if isinstance(part, list):
            return [self.part(one) for one in part]
        if not isinstance(part, dict):
            return part
        return {key: self._field(key, value) for key, value in part.items()}

    def oracle(self, oracle: Oracle) -> Oracle:
        fields = self._in_oracle(oracle.model_dump(exclude_defaults=True))
        return Oracle.model_validate(fields)

    def setup(self, rewritten: Sequence[str]) -> list[dict[str, Any]]:
        start = self._resolved.start
        values: dict[str, dict[str, str]] = {}
        for name in rewritten:
            cells = [
                (id, column, text_of(value))
                for id, row in start.rows.items()
                for column, value in row.items()
                if name == f"{table_of(id)}.{column}" and text_of(value) in self._labels
            ]
            if not cells:
                known = {f"{table_of(id)}.{c}" for id, row in start.rows.items() for c in row}
                hint = did_you_mean(name, known - {name})
                raise BadInput(f'No row of the start has a value of the table in "{name}".{hint}')
            for id, column, label in cells:
                values.setdefault(id, {})[column] = label
        return [
            {
                "table": table_of(id),
                "where": {key: start.rows[id][key] for key in start.table(table_of(id)).key},
                "values": columns,
            }
            for id, columns in values.items()
        ]

    def _is_another_row_by_variant(self, condition: Mapping[str, Any]) -> bool:
        picking = {key: condition[key] for key in ("changed", "where") if key in condition}
        return any(mentions(str(self.part(picking)), label) for label in self._labels)

    def _keep_what_the_row_had(self, condition: Changed) -> None:
        """An edit of a page that lists all depots must not rename one of them."""
        for id in self._resolved.targets[condition.id]:
            for column, match in condition.values.items():
                old = text_of(self._resolved.start.rows[id].get(column))
                had = {label for label in self._labels if mentions(old, label)}
                self._kept |= {_words_of(text): had for text in _texts_of(match)}

    def _field(self, key: str, value: Any) -> Any:
        if key in _SUBJECTS:
            table, bracket, row_key = value.partition("[")
            return table + bracket + with_placeholders(row_key, self._labels)
        if key in _TESTS_OF_COLUMNS:
            return {column: self._match(match) for column, match in value.items()}
        if key == "answer":
            return [*map(self._match, value)] if isinstance(value, list) else self._match(value)
        if key in _TESTS_OF_A_TEXT:
            return self._value(value)
        return self.part(value)

    def _match(self, match: Any) -> Any:
        if isinstance(match, dict):
            return self.part(match)
        value = self._value(match)
        if isinstance(match, int | float) and isinstance(value, str) and self._is_numeric(value):
            return {"number": value}
        return value

    def _value(self, value: Any) -> Any:
        """A whole value is written as its label, and a part of a text as {label}."""
        if isinstance(value, list):
            return [self._value(one) for one in value]
        if isinstance(value, str):
            kept = self._kept.get(_words_of(value), set())
            if value in self._labels:
                return value
            return with_placeholders(value, self._labels.keys() - kept)
        if isinstance(value, bool) or value is None:
            return value
        return next((label for label in self._labels if number_in(label) == value), value)

    def _is_numeric(self, label: str) -> bool:
        variants = (one for row in self._labels[label].values() for one in row)
        return all(number_in(one) is not None for one in variants)

    def _in_oracle(self, part: Any) -> Any:
        if isinstance(part, list):
            return [self._in_oracle(one) for one in part]
        if not isinstance(part, dict):
            return part
        fields = {key: self._in_oracle(value) for key, value in part.items()}
        if "params" in part:
            fields["params"] = self._in_params(part["params"])
        if "answer" in part:
            fields["answer"] = self._value(part["answer"])
        return fields

    def _in_params(self, params: Any) -> Any:
        """Only texts: a number there is a position or a time, and no value of the app's."""
        if isinstance(params, dict):
            return {key: self._in_params(value) for key, value in params.items()}
        return self._value(params) if isinstance(params, str | list) else params


def _texts_of(match: Match) -> list[str]:
    return [one for one in match.one_of or () if isinstance(one, str)]


def _words_of(text: str) -> str:
    return " ".join(text.split())
