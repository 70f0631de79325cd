from practonaut.kinds.web.apps.edits import last_edit


def test_only_the_apps_own_code_counts_as_edited(tmp_path):
    for name in "app.log", "today/report.json", "node_modules/a/a.js", ".venv/a.py", "pages/a.html":
        assert last_edit(tmp_path) == 0
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert last_edit(tmp_path) == (tmp_path / "pages/a.html").stat().st_ctime
