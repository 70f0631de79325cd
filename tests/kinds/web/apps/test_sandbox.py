"""A mistaken app must not reach the user's data. Each "real" thing here is the test's own."""

import json
import socket
from contextlib import chdir

import pytest

from practonaut.base.errors import BadInput
from practonaut.kinds.web.apps.launching import AppFailure
from tests.kinds.web.apps.folders import ECHO, app_in, on_server

TRY_EACH = """
import json, socket, sys

def works(way, target):
    try:
        if way == "port":
            socket.create_connection(("127.0.0.1", int(target)))
        elif way == "socket":
            socket.socket(socket.AF_UNIX).connect(target)
        else:
            open(target, way).close()
    except OSError:
        return False
    return True

print(json.dumps([one for one in sys.argv[1:] if works(*one.split(":"))]))
"""


def what_works(app, state, attempts):
    command = "{python} -IS try_each.py " + " ".join(attempts)
    return json.loads(on_server(app, state, lambda server: server.run(command)))


def test_an_app_writes_only_to_its_state_and_temporary_folders(tmp_path, home, owner):
    owner.group.ensure()
    assert home.database.exists()
    manifest = ECHO + 'reads = ["../library"]\nscratch = ["cache"]'
    app = app_in(tmp_path / "app", manifest, try_each=TRY_EACH)
    for name in "app/real.db", "other/real.db", "library/code.py", "app/task/oracle.json":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    home.remember(tmp_path / "app/task")
    allowed = ["w:{state}/new", "w:/tmp/new", "w:cache/new", "r:real.db", "r:../library/code.py"]
    refused = ["a:real.db", "w:new.db", "a:../library/code.py", "w:/new", "r:task/oracle.json"]
    refused += [f"r:{tmp_path}/other/real.db", f"r:{home.database}"]
    worked = what_works(app, tmp_path / "state", allowed + refused)
    assert worked == [one.replace("{state}", "/state") for one in allowed]
    assert list((app.folder / "cache").iterdir()) == []


def test_an_app_reaches_no_server_outside_even_by_a_socket_in_its_own_folder(tmp_path):
    app = app_in(tmp_path / "app", ECHO, try_each=TRY_EACH)
    with (
        chdir(app.folder),
        socket.create_server(("127.0.0.1", 0)) as by_port,
        socket.create_server("db.sock", family=socket.AF_UNIX),
        socket.create_server("../db.sock", family=socket.AF_UNIX),
    ):
        attempts = [f"port:{by_port.getsockname()[1]}", "socket:db.sock", "socket:../db.sock"]
        assert what_works(app, tmp_path / "state", [*attempts, "port:{port}"]) == ["port:18000"]


def test_a_mistaken_seed_cannot_empty_the_real_database(tmp_path):
    app = app_in(tmp_path / "app", ECHO + 'seed = "truncate -s 0 real.db"')
    (app.folder / "real.db").write_text("records")
    with pytest.raises(AppFailure, match=r"real\.db.*Read-only file system"):
        on_server(app, tmp_path / "state")
    assert (app.folder / "real.db").read_text() == "records"


@pytest.mark.parametrize("is_sandboxed", [True, False])
def test_an_app_inherits_no_variables(tmp_path, monkeypatch, request, is_sandboxed):
    if not is_sandboxed:
        request.getfixturevalue("without_bubblewrap")
    monkeypatch.setenv("SAMPLE_SECRET", "made-up")
    app = app_in(tmp_path / "app", ECHO + 'env = { MODE = "practice" }')
    variables = on_server(app, tmp_path / "state", lambda server: server.run("env"))
    assert b"MODE=practice" in variables
    assert b"made-up" not in variables


def test_a_path_that_would_show_all_of_the_users_files_is_refused(tmp_path):
    app = app_in(tmp_path / "app", ECHO + 'reads = ["~"]')
    with pytest.raises(BadInput, match="would show the app too much"):
        on_server(app, tmp_path / "state")


def test_code_that_a_command_names_is_shown_but_data_only_to_the_seed(tmp_path):
    manifest = """
        seed = "cp ../data/sample.db {state}"
        start = "{python} -IS ../app/echo.py {port} ../data/sample.db"
    """
    app_in(tmp_path / "app", ECHO)
    (tmp_path / "data").mkdir()
    (tmp_path / "data/sample.db").touch()
    app = app_in(tmp_path / "manifest", manifest, try_each=TRY_EACH)
    attempts = ["r:/state/sample.db", "r:../data/sample.db"]
    assert what_works(app, tmp_path / "state", attempts) == ["r:/state/sample.db"]
