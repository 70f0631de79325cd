"""Reads the options that `bench` has for `--agent model`."""

import json
from pathlib import Path
from typing import Any

from practonaut.base.errors import BadInput
from practonaut.base.files import read_file
from practonaut.base.jsonfiles import parse
from practonaut.report.model_options import ModelOptions


def model_options(
    base_url: str | None, system_prompt: Path | None, assignments: list[str]
) -> ModelOptions | None:
    """None if none is given."""
    given = dict(map(_name_and_value, assignments))
    if base_url is not None:
        given["base_url"] = base_url
    if system_prompt:
        given["system_prompt"] = _text_of(system_prompt)
    return parse(given, ModelOptions, "model_options") if given else None


def _text_of(file: Path) -> str:
    try:
        return read_file(file).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadInput(f"{file} is not a text in UTF-8. Save it in that encoding.") from None


def _name_and_value(assignment: str) -> tuple[str, Any]:
    name, equals, text = assignment.partition("=")
    if not equals:
        raise BadInput(f'--model-option takes NAME=VALUE, such as temperature=0, not "{name}".')
    try:
        return name, json.loads(text)
    except ValueError:
        return name, text
