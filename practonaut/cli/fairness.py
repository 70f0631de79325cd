"""Tells an author of the values that an agent would have to guess."""

from collections.abc import Sequence
from typing import Any

from practonaut.cli.output import warn
from practonaut.kinds.contract.tasks import UngivenValue


def warn_of_ungiven(values: Sequence[UngivenValue]) -> None:
    for one in values:
        warn(f"  Warning: {one}")


def ungiven_json(values: Sequence[UngivenValue]) -> dict[str, Any]:
    return {"warnings": [one._asdict() for one in values]}
