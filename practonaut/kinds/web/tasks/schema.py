"""`world.json` of a web task, with its goal spelt out, for the published JSON Schema."""

from practonaut.base.jsonfiles import Format
from practonaut.kinds.web.goals.language import Allowance, Condition
from practonaut.kinds.web.rows.model import SetupRow
from practonaut.worlds.formats import WorldFile


class WebGuard(Format):
    """What may change besides what the conditions ask for."""

    allow: list[Allowance] = []


class WebWorldFile(WorldFile):
    """All that is public about a task on a web app. It starts from the app's seed."""

    conditions: list[Condition]  # type: ignore[assignment]
    guard: WebGuard = WebGuard()  # type: ignore[assignment]
    setup: list[SetupRow] = []  # type: ignore[assignment]
