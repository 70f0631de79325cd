"""Other people's apps, each described by a manifest alone.

Only an install has a network. An app's server and its browser reach nothing but each other.
"""

import os
from pathlib import Path

import pytest

from practonaut.kinds.web.apps.sandbox import can_isolate
from tests.commands import run
from tests.kinds.web.library import results_of

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1200)]

APPS = sorted(path.parent for path in Path(__file__).with_name("web_apps").glob("*/app.toml"))


@pytest.fixture(autouse=True)
def postgresql_on_the_path(monkeypatch):
    """Debian keeps the server's programs off the PATH."""
    for folder in Path("/usr/lib/postgresql").glob("*/bin"):
        monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)


@pytest.mark.parametrize("app", APPS, ids=lambda app: app.name)
def test_a_right_route_passes_while_doing_nothing_and_a_harmful_route_fail(app, tmp_path):
    assert can_isolate(), "These apps may run only under bubblewrap."
    run("apps", "add", app)
    # This plays the reference, and the harmful route in `near_misses`.
    run("tasks", "validate", app / "task")
    assert results_of("nop", app / "task", tmp_path) == {app.name: False}
