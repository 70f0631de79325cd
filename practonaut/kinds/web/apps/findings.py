"""What `apps check` found out about the shortcuts that reset a session."""

from pathlib import Path

from practonaut.base import jsonfiles
from practonaut.base.files import write_file
from practonaut.kinds.web.apps.registry import App


class Findings(jsonfiles.Format):
    """Each is None until a check has tried it."""

    # Whether a server shows some of its old state after a swap.
    swap_leaks: bool | None = None
    # Whether a wiped tab shows some of its last session.
    tab_leaks: bool | None = None


def findings_of(app: App) -> Findings:
    file = _file(app)
    return jsonfiles.load(file, Findings) if file.exists() else Findings()


def record_findings(app: App, findings: Findings) -> None:
    write_file(_file(app), findings.model_dump_json())


def may_swap_live(app: App) -> bool:
    """The manifest must allow it, and a check must not have seen it leak."""
    return app.manifest.live_swap and not findings_of(app).swap_leaks


def may_reuse_tab(app: App) -> bool:
    """A check must have seen no leak. The shipped apps are checked before they ship."""
    leaks = findings_of(app).tab_leaks
    return app.is_shipped if leaks is None else not leaks


def _file(app: App) -> Path:
    """Adding an app again forgets the findings, because its code may have changed."""
    return app.data / f"check-{app.seed_id}.json"
