"""An app's `install` commands."""

import asyncio

import pytest

from practonaut.kinds.web.apps.installing import install
from practonaut.kinds.web.apps.launching import AppFailure
from tests.kinds.web.apps.folders import ECHO, app_in


def test_an_install_runs_once_for_all_who_wait_with_the_callers_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("PACKAGE_INDEX", "nearby")
    app = app_in(tmp_path / "app", ECHO + """install = "sh -c 'echo $PACKAGE_INDEX >> runs'" """)

    async def install_together():
        await asyncio.gather(install(app), install(app))
        await install(app)

    asyncio.run(install_together())
    assert (app.folder / "runs").read_text() == "nearby\n"


def test_a_failed_install_shows_its_log_and_is_tried_again_from_nothing(tmp_path):
    script = "mkdir $0/half && cat needed"
    app = app_in(tmp_path / "app", ECHO + f"""install = "sh -c '{script}' {{env}}" """)
    with pytest.raises(AppFailure, match=r"(?s)could not be installed.*needed: No such file"):
        asyncio.run(install(app))
    (app.folder / "needed").touch()
    asyncio.run(install(app))
    assert (app.environment / "half").is_dir()
