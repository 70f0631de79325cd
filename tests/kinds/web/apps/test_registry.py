import pytest

from practonaut.base.errors import BadInput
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
