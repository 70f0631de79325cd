import asyncio
import subprocess
import sys

import psutil
import pytest

from practonaut.base import limits
from practonaut.base.errors import BadInput
from practonaut.kinds.web.apps import state as states
from practonaut.kinds.web.apps.launching import AppFailure
from practonaut.kinds.web.apps.server import AppServer
from practonaut.kinds.web.browser.app_page import AppPage
from practonaut.runtime.browser.chromium import running_browser
from tests.commands import until
from tests.kinds.web.apps.folders import ECHO, app_in, fetch, on_server, served
from tests.processes import is_running

OWNER = """
import asyncio, sys
from pathlib import Path
from practonaut.kinds.web.apps import sandbox
from practonaut.kinds.web.apps.registry import read_app
from practonaut.kinds.web.apps.server import AppServer

async def main():
    server = await AppServer.start(read_app(Path(sys.argv[1])), Path(sys.argv[2]))
    print("started", flush=True)
    await asyncio.Event().wait()

if sys.argv[3] == "plain":
    sandbox._bubblewrap = tuple
asyncio.run(main())
"""


@pytest.fixture(params=["sandboxed", "plain"])
def isolation(request):
    if request.param == "plain":
        request.getfixturevalue("without_bubblewrap")
    return request.param


def test_each_server_has_a_socket_and_knows_the_others_addresses(tmp_path, isolation):
    manifest = """
        start = "{python} -IS echo.py {port} page {url.api} {port.api}"
        [[processes]]
        name = "api"
        start = "{python} -IS echo.py {port} api {url} {port}"
    """

    async def use(server):
        assert server.isolated == (isolation == "sandboxed")
        return [(await fetch(socket)).split() for socket in server.sockets.values()]

    page, api = on_server(app_in(tmp_path / "my app", manifest), tmp_path / "state", use)
    assert page == ["page", "http://api.app.localhost", api[2]]
    assert api[:2] == ["api", "http://app.localhost"]


def test_two_sessions_can_have_the_same_fixed_port(tmp_path):
    manifest = """start = "sh -c '{python} -IS echo.py 8000 $(cat {state}/id)'"\nport = 8000"""
    app = app_in(tmp_path / "app", manifest)
    for name in "one", "two":
        (tmp_path / name).mkdir()
        (tmp_path / name / "id").write_text(name)

    async def both():
        async with served(app, tmp_path / "one") as one, served(app, tmp_path / "two") as two:
            return await fetch(one.sockets["app"]), await fetch(two.sockets["app"])

    assert asyncio.run(both()) == ("one", "two")


def test_without_a_sandbox_a_fixed_port_is_refused(tmp_path, without_bubblewrap):
    app = app_in(tmp_path / "app", 'start = "false"\nport = 8000')
    with pytest.raises(AppFailure, match="needs bubblewrap"):
        on_server(app, tmp_path / "state")


def test_a_database_is_up_for_the_seed_and_its_socket_is_reached_however_long_the_path(tmp_path):
    database = """
        import os, socket, sys
        assert os.getuid() != 0
        with socket.create_server(sys.argv[1], family=socket.AF_UNIX) as server:
            while True:
                with server.accept()[0] as client:
                    client.recv(1000)
                    client.sendall(b"rows")
    """
    manifest = f"""
        {ECHO}
        seed = "test -S {{state}}/db/socket"
        [[databases]]
        name = "db"
        init = "mkdir {{state}}/db"
        start = "{{python}} -IS database.py {{state}}/db/socket"
        ready = "test -S {{state}}/db/socket"
        lock_files = ["db/socket"]
    """
    app = app_in(tmp_path / "app", manifest, database=database)
    state = tmp_path / ("long" * 40)
    assert on_server(app, state, lambda server: fetch(server.state / "db/socket")) == "rows"
    states.copy_state(state, tmp_path / "copy")
    assert [path.name for path in (tmp_path / "copy").rglob("*")] == ["db"]


def test_static_files_are_served_with_the_index_for_other_pages_but_nothing_private(tmp_path):
    app = app_in(tmp_path / "app", 'static = "."')
    for name in "index.html", ".env", "oracle.json":
        (app.folder / name).write_text(f"content of {name}")

    async def use(server):
        socket = server.sockets["app"]
        assert (await fetch(socket, "/todos/3", "text/html")).endswith("content of index.html")
        for path in "/missing.js", "/.env", "/%2eenv", "/oracle.json", "/app.toml":
            assert (await fetch(socket, path)).startswith("HTTP/1.1 404")

    on_server(app, tmp_path / "state", use)


@pytest.mark.parametrize(
    ("manifest", "error"),
    [
        ("""start = "sh -c 'echo No licence; exit 3' {port}" """, "code 3.*No licence"),
        ('start = "no-such-program {port}"', "Cannot run no-such-program"),
        ('start = "true {port}"', "stay in the foreground"),
        ('start = "sleep {port}"\nstart_timeout = 0.1', "did not open its port within 0.1 s"),
        ('static = "dist"', "There is no folder .*dist"),
        (ECHO + 'seed = "cat records.csv"', "could not be seeded.*records.csv: No such file"),
    ],
)
def test_a_failure_names_its_cause_and_shows_the_log(tmp_path, manifest, error):
    with pytest.raises(AppFailure, match=f"(?s){error}"):
        on_server(app_in(tmp_path / "app", manifest), tmp_path / "state")


def test_a_command_gives_its_bytes_and_one_that_prints_too_much_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 2**20)

    async def use(server):
        assert await server.run(r"printf '\377ü'") == b"\xff" + "ü".encode()
        with pytest.raises(AppFailure, match="more than 1 MiB"):
            await server.run("yes")
        await server.run("sh -c 'seq 200000 >&2'")
        assert server.alive
        assert len(server.log_tail()) < 1000

    on_server(app_in(tmp_path / "app", ECHO), tmp_path / "state", use)


def test_stopping_lets_a_server_save(tmp_path, isolation):
    script = 'trap \\"echo saved > {state}/file\\" TERM; {python} -IS echo.py {port} & wait'
    app = app_in(tmp_path / "app", f"""start = "sh -c '{script}'" """)
    on_server(app, tmp_path / "state", AppServer.stop)
    assert (tmp_path / "state" / "file").read_text() == "saved\n"


def test_a_store_that_links_out_of_the_state_folder_is_refused(tmp_path):
    manifest = f"""
        {ECHO}
        seed = "ln -s {tmp_path}/real {{state}}/data"
        [[stores]]
        sql = "sqlite:///{{state}}/data/app.db"
    """
    with pytest.raises(BadInput, match=f"is a link to {tmp_path}/real"):
        on_server(app_in(tmp_path / "app", manifest), tmp_path / "state")


def test_a_seed_past_the_limit_is_refused(tmp_path):
    app = app_in(tmp_path / "app", ECHO + 'seed = "truncate -s 2G {state}/big"')
    with pytest.raises(BadInput, match="larger than 1 GiB"):
        on_server(app, tmp_path / "state")


@pytest.mark.parametrize("victim", ["owner", "launcher"])
def test_no_process_is_left_after_one_of_ours_is_killed(tmp_path, isolation, victim):
    app = app_in(tmp_path, """start = "sh -c 'sleep 600 & {python} -IS echo.py {port}'" """)
    command = [sys.executable, "-c", OWNER, app.folder, tmp_path, isolation]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as owner:
        try:
            assert owner.stdout.readline() == b"started\n"
            processes = psutil.Process(owner.pid).children(recursive=True)
            assert "sleep" in [process.name() for process in processes]
            launchers = [one for one in processes if "launcher.py" in " ".join(one.cmdline())]
            (owner if victim == "owner" else launchers[-1]).kill()
            until(lambda: not any(map(is_running, processes)))
        finally:
            owner.kill()


def test_a_page_calls_its_api_at_the_address_that_it_was_built_with_and_at_a_fixed_port(tmp_path):
    api = """
        from wsgiref.simple_server import make_server
        import sys
        def app(request, respond):
            respond("200 OK", [("Access-Control-Allow-Origin", sys.argv[1])])
            return [f"called as {request['HTTP_HOST']}. ".encode()]
        make_server("127.0.0.1", 8000, app).serve_forever()
    """
    build = """
        import sys
        with open("index.html", "w") as page:
            page.write("<body>")
            for url in sys.argv[1], "http://localhost:8000":
                show = "text => document.body.append(text)"
                page.write(f"<script>fetch('{url}').then(r => r.text()).then({show})</script>")
    """
    manifest = """
        install = "{python} -IS build.py {url.api}"
        static = "."
        [[processes]]
        name = "api"
        start = "{python} -IS api.py {url}"
        port = 8000
    """
    app = app_in(tmp_path / "app", manifest, api=api, build=build)

    async def use(server):
        async with running_browser() as browser:
            page = await AppPage.open(browser, app.manifest, server.sockets)
            while (text := (await page.view(whole=True)).page).count("called as") < 2:
                assert not page.blocked
                await asyncio.sleep(0.05)
            await page.close()
        return text

    text = on_server(app, tmp_path / "state", use)
    assert "called as api.app.localhost." in text
    assert "called as localhost:8000." in text
