"""For trials of other people's programs, which must reach nothing but loopback."""

import os
import socket
from pathlib import Path

import pytest

from tests.commands import move_user_home

TOOLS = Path(os.environ.get("PRACTONAUT_TRIAL_TOOLS", ""))


@pytest.fixture
def offline(monkeypatch, tmp_path_factory):
    """An empty environment and a fresh HOME. `.ci/full` provides the network namespace."""
    assert [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))] == []
    move_user_home(monkeypatch, home := tmp_path_factory.mktemp("user"))
    for name in os.environ.keys() - {"PRACTONAUT_HOME", "PRACTONAUT_BROWSER", "PATH", "HOME"}:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", str(TOOLS / "node_modules/.bin"), prepend=":")
    return home
