from pathlib import Path

import pytest

from practonaut.base.errors import BadInput
from practonaut.kinds.web.apps.manifest_file import parse_manifest
from practonaut.kinds.web.apps.placeholders import arguments

MANIFEST = """\
name = "shop"
seed = [
  "python migrate.py",
  "python seed.py {state}",
]
start = "python server.py {port}"
env = { API = "{url.api}" }

[[processes]]
name = "api"
start = "python api.py"
port = 8000

[[processes]]
name = "mailer"
start = "python mailer.py {port.api}"

[[stores]]
sql = "sqlite:///{state}/app.db"

[[stores]]
files = "uploads"

[login]
actions = [
  { name = "goto", params = { path = "/login" } },
  { name = "click", params = { ref = "Log in" } },
]

[profile]
ignore_tables = ["sessions"]
"""


def test_pages_reach_each_server_by_its_name_and_by_its_fixed_port_but_no_worker():
    assert parse_manifest(MANIFEST, Path("app.toml")).hosts == {
        "app.localhost": "app",
        "api.app.localhost": "api",
        "localhost:8000": "api",
        "127.0.0.1:8000": "api",
        "app.localhost:8000": "api",
    }


@pytest.mark.parametrize(
    ("right", "wrong", "line", "advice"),
    [
        ('"shop"', '"../shop"', 1, "small letters"),
        ("seed.py {state}", "seed.py {stat}", 4, "{stat} is no placeholder"),
        ("migrate.py", "migrate.py && true", 3, "sh -c"),
        ('"python migrate.py"', '"DB=x python migrate.py"', 3, "`env`"),
        ("migrate.py", "'migrate.py", 3, "closing quotation"),
        ("server.py {port}", "server.py", 6, "Pass {port}"),
        ("{url.api}", "{url.mailer}", 7, "no placeholder"),
        ("env =", "envs =", 7, 'Did you mean "env"?'),
        ('name = "api"', 'name = "app"', 10, "its own name"),
        ("port = 8000", "port = 80", 12, "1024"),
        ('start = "python mailer.py {port.api}"', "", 14, "`start` or `static`"),
        ("{state}/app.db", "/srv/real.db", 18, "outside the state folder"),
        ('"uploads"', '"../uploads"', 21, "outside the state folder"),
        ('"click"', '"clik"', 27, 'Did you mean "click"?'),
        ("ignore_tables", "ignore_table", 31, 'Did you mean "ignore_tables"?'),
        ('ignore_tables = ["sessions"]', 'page = "/"', 31, "above the first [table]"),
        ('["sessions"]', '"sessions"', 31, "Give a list"),
        ("port = 8000", "port = ", 12, "not valid TOML"),
    ],
)
def test_a_mistake_is_named_with_its_line(right, wrong, line, advice):
    with pytest.raises(BadInput) as error:
        parse_manifest(MANIFEST.replace(right, wrong), Path("app.toml"))
    assert any(f"line {line}" in one and advice in one for one in str(error.value).splitlines())


def test_a_filled_in_path_stays_one_argument_and_other_braces_stay_as_they_are():
    command = """run {state}/db '{"a": 1}' ${HOME} {{state}}"""
    filled = arguments(command, {"state": "/my files; x"})
    assert filled == ["run", "/my files; x/db", '{"a": 1}', "${HOME}", "{state}"]
