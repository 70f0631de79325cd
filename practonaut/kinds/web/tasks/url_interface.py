"""Refuses a task that no agent could pass on the url interface, where it has its own browser."""

from practonaut.base.errors import BadInput
from practonaut.kinds.web.apps.manifest import Manifest
from practonaut.kinds.web.apps.placeholders import names_in
from practonaut.kinds.web.goals.language import Added, Best, Changed, Removed, RowGoal
from practonaut.kinds.web.goals.resolving import subject_of
from practonaut.kinds.web.rows.model import table_of
from practonaut.kinds.web.rows.stores import BROWSER_TABLES

_ADVICE = "Use the actions or the pixels interface."


def require_fit_for_url(manifest: Manifest, goal: RowGoal) -> None:
    in_browser = [store.browser for store in manifest.stores]
    if all(in_browser) or (any(in_browser) and _asks_for_browser_rows(goal)):
        raise BadInput(
            f"{manifest.name} keeps its data in the browser, and on the url interface that is the "
            f"agent's own, where it cannot be judged. {_ADVICE}"
        )
    placeholders = names_in(manifest.model_dump_json())
    for process in manifest.processes:
        if f"url.{process.name}" in placeholders:
            raise BadInput(
                f"The pages of {manifest.name} call {{url.{process.name}}}, which the agent's own "
                f"browser cannot reach on the url interface. {_ADVICE}"
            )
        if process.port and f"port.{process.name}" not in placeholders:
            raise BadInput(
                f"The pages of {manifest.name} may call localhost:{process.port}, which the "
                f"agent's own browser cannot reach on the url interface. {_ADVICE} If only its "
                f"servers call that port, give it to them in `env`, as {{port.{process.name}}}."
            )


def _asks_for_browser_rows(goal: RowGoal) -> bool:
    return any(
        table_of(subject_of(part)).partition(".")[0] in BROWSER_TABLES
        for condition in goal.conditions
        for part in (condition.options if isinstance(condition, Best) else [condition])
        if isinstance(part, Added | Changed | Removed)
    )
