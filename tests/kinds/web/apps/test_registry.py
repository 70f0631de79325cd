import asyncio

import pytest

from practonaut.base.errors import BadInput
from practonaut.kinds.web.apps.installing import install
from practonaut.kinds.web.apps.launching import AppFailure
from practonaut.kinds.web.apps.registry import app_named, app_names, read_app, register, remove_app
from tests.kinds.web.apps.folders import ECHO, app_in


def test_an_edit_to_a_manifest_has_no_effect_until_the_app_is_added_again(tmp_path, own_home):
    first = app_in(tmp_path / "app", ECHO)
    assert "sample" not in app_names()
    register(first)
    edited = app_in(tmp_path / "app", ECHO + 'seed = "touch other"')
    assert app_named("sample").manifest.seed == ()
    register(edited)
    assert app_named("sample").manifest.seed == ("touch other",)
    assert app_named("sample").frozen != first.frozen


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_manifest_in_another_encoding_is_refused(tmp_path, encoding):
    file = app_in(tmp_path, ECHO + 'env = { CITY = "Köln" }').folder / "app.toml"
    file.write_text(file.read_text(), encoding)
    with pytest.raises(BadInput, match="not in UTF-8"):
        read_app(tmp_path)


def test_a_manifest_past_the_limit_is_refused(tmp_path):
    with pytest.raises(BadInput, match="larger than 65,536 bytes"):
        app_in(tmp_path, ECHO + "#" * 2**16)


def test_removing_an_app_leaves_its_own_folder(tmp_path, own_home):
    register(app_in(tmp_path / "app", ECHO))
    remove_app("sample")
    assert (tmp_path / "app" / "app.toml").exists()
    with pytest.raises(BadInput, match="apps add"):
        app_named("sample")


@pytest.mark.parametrize("name", ["..", "", "/", "sample/.."])
def test_a_path_is_no_name_of_an_app(tmp_path, own_home, name):
    register(app_in(tmp_path / "app", ECHO))
    with pytest.raises(BadInput):
        remove_app(name)
    assert "sample" in app_names()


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


@pytest.mark.parametrize("name", ["views.py", "texts/en.json", "new/page.html", "../shared/a.py"])
def test_an_apps_version_follows_the_content_of_its_files(tmp_path, own_home, name):
    folder = tmp_path / "app"
    app = app_in(folder, ECHO + 'reads = ["../shared"]')
    for path in "views.py", "texts/en.json", "../shared/a.py":
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_text("1")
    register(app)
    first = app_named("sample").version
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text("2")
    assert app_named("sample").version != first


def test_an_apps_version_outlasts_logs_benches_and_being_added_again(tmp_path, own_home):
    folder = tmp_path / "app"
    app = app_in(folder, ECHO)
    (folder / "server.log").touch()
    register(app)
    first = app_named("sample").version
    register(read_app(folder))
    (folder / "today").mkdir()
    for name in "server.log", "summary.json", "today/report.json", "today/report.html":
        (folder / name).write_text("Later")
    assert app_named("sample").version == first
