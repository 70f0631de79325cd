"""The check on apps with known faults. The tutorial's test runs it on a sound one."""

from practonaut.kinds.web.apps.findings import may_reuse_tab, may_swap_live
from practonaut.kinds.web.checking.check import check_app
from tests.commands import run
from tests.kinds.web.apps.folders import app_in

# It keeps its entries in memory too, logs beside its code, and wants a script from elsewhere.
FAULTY = """
import sqlite3, sys
from contextlib import suppress
from urllib.parse import unquote_plus
from wsgiref.simple_server import make_server

database = sqlite3.connect(sys.argv[2] + "/app.db", isolation_level=None)
database.execute("CREATE TABLE IF NOT EXISTS entries (id INTEGER PRIMARY KEY, text TEXT)")
cached = [text for (text,) in database.execute("SELECT text FROM entries")]

def app(request, respond):
    if request["REQUEST_METHOD"] == "POST":
        body = request["wsgi.input"].read(int(request["CONTENT_LENGTH"]))
        cached.append(unquote_plus(body.decode().removeprefix("text=")))
        database.execute("INSERT INTO entries (text) VALUES (?)", cached[-1:])
        with suppress(OSError), open("audit.log", "a") as log:
            log.write("saved")
    respond("200 OK", [("Content-Type", "text/html")])
    form = '<form method="post"><label>Text <input name="text"></label></form>'
    return [f'<script src="http://cdn.invalid/x.js"></script>{form}{cached}'.encode()]

make_server("127.0.0.1", int(sys.argv[1]), app).serve_forever()
"""
MANIFEST = """
start = "{python} -IS server.py {port} {state}"
live_swap = true
[[stores]]
sql = "sqlite:///{state}/app.db"
"""


def test_a_cache_that_outlives_a_swap_a_stray_write_and_a_blocked_host_are_all_found(tmp_path):
    app = app_in(tmp_path / "app", MANIFEST, server=FAULTY)
    assert may_swap_live(app)
    assert not may_reuse_tab(app)

    outcome = check_app(app)

    remarks = {remark.topic: remark for remark in outcome.remarks}
    problems = [topic for topic in remarks if remarks[topic].level == "problem"]
    assert problems == ["live_swap", "stray_writes"]
    assert f"{app.folder}/audit.log" in remarks["stray_writes"].text
    assert not (app.folder / "audit.log").exists()
    assert "cdn.invalid" in remarks["hosts"].text
    assert remarks["sessions_apart"].level == remarks["reset"].level == "ok"
    assert not may_swap_live(app)
    assert may_reuse_tab(app)


def test_adding_names_the_real_databases_that_a_seed_tried_to_write(tmp_path, own_home):
    files = [tmp_path / "app/real.db", tmp_path / "elsewhere/real.db"]
    for file in files:
        file.parent.mkdir()
        file.touch()
    seed = f"""
        import sqlite3, sys
        for file in {[str(file) for file in files]}:
            try:
                sqlite3.connect(file).execute("CREATE TABLE samples (id)")
            except sqlite3.Error as error:
                sys.exit(str(error))
    """
    app = app_in(tmp_path / "app", 'seed = "{python} seed.py"' + MANIFEST, seed=seed)
    error = run("apps", "add", app.folder, code=3).stderr
    assert f"write outside its state folder: {files[0]}, {files[1]}." in error
    assert [file.read_bytes() for file in files] == [b"", b""]
