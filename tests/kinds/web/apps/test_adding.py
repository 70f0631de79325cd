import asyncio

import pytest

from practonaut.cli.apps import add
from practonaut.kinds.web.apps.installing import install, is_installed
from practonaut.kinds.web.apps.launching import AppFailure
from practonaut.kinds.web.apps.registry import app_named, app_names, register
from practonaut.kinds.web.apps.state import require_sqlite_files
from tests.kinds.web.apps.folders import ECHO, app_in

INSTALL = 'install = "cp library.py {env}"\n'
FAILING_SEED = 'seed = "false"\n'


@pytest.fixture
def working(tmp_path, own_home):
    app = app_in(tmp_path / "app", ECHO + INSTALL, library="first")
    asyncio.run(install(app))
    register(app)
    return app


def assert_still_in_use(app):
    assert app_named(app.name) == app
    assert is_installed(app)
    assert (app.environment / "library.py").read_text() == "first"


def test_an_app_stays_as_it_was_if_its_new_install_fails(working):
    (working.folder / "library.py").unlink()
    with pytest.raises(AppFailure, match="could not be installed"):
        add(working.folder)
    assert_still_in_use(working)


def test_an_app_stays_as_it_was_if_its_new_seed_fails_after_an_install(working):
    app_in(working.folder, ECHO + INSTALL + FAILING_SEED, library="second")
    with pytest.raises(AppFailure, match="false"):
        add(working.folder)
    assert_still_in_use(working)


def test_an_app_whose_first_add_fails_is_not_listed(tmp_path, own_home):
    app = app_in(tmp_path / "app", ECHO + 'install = "false"')
    with pytest.raises(AppFailure):
        add(app.folder)
    assert app.name not in app_names()


def test_a_store_that_names_another_file_than_the_app_uses_is_refused(tmp_path):
    app = app_in(tmp_path / "app", ECHO + '[[stores]]\nsql = "sqlite:///{state}/app.db"')
    (state := tmp_path / "state").mkdir()
    (state / "crm.db").touch()
    with pytest.raises(AppFailure, match=r"app\.db does not exist.*holds: crm\.db"):
        require_sqlite_files(app.manifest, state)
    (state / "app.db").touch()
    require_sqlite_files(app.manifest, state)
