"""Against a real server, whose data and socket are in the state folder."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from practonaut.base.errors import Unavailable
from practonaut.kinds.web.rows.model import Link, SetupRow, Table
from tests.kinds.web.rows.state import agreed, reader_of

PROGRAMS = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)
STORE = {"sql": "postgresql://app@/postgres?host={state}/run"}


class Server:
    def __init__(self, folder):
        self.folder = folder
        # Too long for a socket's path, so the server itself names it from within.
        self.state = folder / ("long-" * 24)
        (self.state / "run").mkdir(parents=True)
        self.user = "nobody" if os.getuid() == 0 else None
        if self.user:
            for path in (folder, self.state, self.state / "run"):
                shutil.chown(path, self.user)
        (folder / "run").symlink_to(self.state / "run")
        self.run("initdb", "-D", "data", "-U", "app", "-A", "trust", "--no-sync", "-E", "UTF8")

    def run(self, program, *arguments):
        command = [PROGRAMS / program, *arguments]
        subprocess.run(command, cwd=self.state, user=self.user, check=True, capture_output=True)

    def control(self, order):
        options = f"-h '' -F -k {self.folder}/run"
        self.run("pg_ctl", order, "-D", "data", "-l", "log", "-o", options)

    def sql(self, script):
        self.run("psql", "-h", f"{self.folder}/run", "-U", "app", "-c", script, "postgres")


@pytest.fixture
def server():
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder))
        server.control("start")
        yield server
        server.control("stop")


@pytest.mark.skipif(PROGRAMS is None, reason="needs PostgreSQL, which `.ci/full` installs")
def test_a_server_is_read_set_up_and_found_again_after_a_restart(server):
    server.sql(
        """CREATE TABLE page (id serial PRIMARY KEY, body jsonb, day date, price numeric, b bytea);
        CREATE TABLE "50%" (year int PRIMARY KEY, page int REFERENCES page, tags text[]);
        CREATE SCHEMA shop;
        CREATE TABLE shop.log (line text);
        CREATE VIEW everything AS SELECT * FROM page;
        INSERT INTO page VALUES (1, '[{"id": "k", "v": 1}]', '2024-05-06', 1.50, '\\xff');
        INSERT INTO "50%" VALUES (2024, 1, '{a,b}');"""
    )
    reader = reader_of(server.state, STORE)
    snapshot = agreed(reader)
    assert snapshot.tables == {
        "page": Table(key=("id",), generated=("id",)),
        "50%": Table(key=("year",), links={"page": Link(table="page", column="id")}),
        "shop.log": Table(),
    }
    assert snapshot.rows["page.body[1,k]"]["v"] == 1
    assert snapshot.rows["page[1]"].items() >= {"day": "2024-05-06", "price": "1.50"}.items()
    version = reader.version()
    assert reader.changes() == {}
    assert reader.version() == version

    reader.write_setup([SetupRow(table="page", values={"id": 2, "day": "2025-01-02"})])
    assert reader.changes() == {"page[2]": '{"day":"2025-01-02","id":2}'}

    server.control("restart")
    server.sql("CREATE TABLE later (id int PRIMARY KEY); INSERT INTO later VALUES (3);")
    assert reader.changes() == {"later[3]": '{"id":3}'}


def test_a_server_that_is_not_running_is_an_error_and_not_an_empty_state(tmp_path):
    (tmp_path / "run").mkdir()
    with pytest.raises(Unavailable, match="Cannot read the app's database"):
        reader_of(tmp_path, STORE).snapshot()
