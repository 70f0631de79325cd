"""Reads and writes the JSON files that people keep, and names the field that is at fault."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from practonaut.base.errors import BadInput
from practonaut.base.files import read_file
from practonaut.base.suggestions import did_you_mean

_LINE_WIDTH = 100
_MOST_FAULTS_NAMED = 3


class Format(BaseModel):
    """The base class of the models of our JSON files. It refuses unknown fields."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)
    # The highest "format" that a file of this model may say.
    newest_format: ClassVar[int] = 1


F = TypeVar("F", bound=Format)
M = TypeVar("M", bound=BaseModel)


def load(path: Path, format: type[F], *, most_bytes: int = 2**26) -> F:
    try:
        data = json.loads(read_file(path, most_bytes), object_pairs_hook=_refuse_repeated_keys)
        if isinstance(data, dict):
            data.pop("$schema", None)
            if isinstance(data.get("format"), int):
                require_known_format(path, data["format"], format.newest_format)
        return format.model_validate(data)
    except ValidationError as error:
        raise BadInput(f"{path}: {_faults(error, format)}") from None
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is not valid JSON: {error}.") from None


def require_known_format(path: Path, format: int, newest: int) -> None:
    if format > newest:
        raise BadInput(f"{path} was written by a newer Practonaut. Upgrade to open it.")


def parse(data: Any, format: type[M], where: str) -> M:
    """A part of a file that has been loaded. `where` is the path to it, such as "guard"."""
    try:
        return format.model_validate(data)
    except ValidationError as error:
        raise BadInput(_faults(error, format, where)) from None


def readable(value: Any, indent: str = "") -> str:
    """JSON with each value that fits on one line, as a person would write it."""
    text = json.dumps(value, ensure_ascii=False)
    inner = indent + "  "
    if len(text) + len(indent) <= _LINE_WIDTH or not isinstance(value, dict | list):
        return text
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + readable(one, inner) for one in value) + f"\n{indent}]"
    lines = (f"{inner}{readable(str(key))}: {readable(one, inner)}" for key, one in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def field_path(keys: Iterable[int | str]) -> str:
    """Such as ".path[0].x"."""
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys)


def _refuse_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f'"{key}" is given twice in one object')
    return found


def _faults(error: ValidationError, format: type[BaseModel], within: str = "") -> str:
    faults = error.errors()[:_MOST_FAULTS_NAMED]
    return " ".join(_error_message(fault, format, within) for fault in faults)


def _error_message(fault: Any, format: type[BaseModel], within: str) -> str:
    where = (within + field_path(fault["loc"])).lstrip(".")
    if fault["type"] == "extra_forbidden":
        fields = [field.alias or name for name, field in format.model_fields.items()]
        return f"There is no field {where}.{did_you_mean(fault['loc'][-1], fields)}"
    reason = fault["msg"].removeprefix("Value error, ")
    return f"{where or 'The file'}: {reason}{'' if reason.endswith(('.', '?')) else '.'}"
