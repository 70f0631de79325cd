"""Prints to the terminal. Control characters are replaced, so that no text can act on it."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def say(*lines: str) -> None:
    print(_CONTROL.sub("\ufffd", "\n".join(lines)), flush=True)


def warn(text: str) -> None:
    print(_CONTROL.sub("\ufffd", text), file=sys.stderr, flush=True)


def say_json(data: Any) -> None:
    print(json.dumps(data, indent=2))


def say_table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [[" ".join(str(cell).split()) for cell in row] for row in (heads, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    say(*("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells))


def note_model_only(mode: str) -> None:
    if mode == "model-only":
        from practonaut.runtime.browser import HOW_TO_GET_ONE

        warn(f"Running model-only: with no browser, no real app confirms actions. {HOW_TO_GET_ONE}")
