import pytest

from practonaut.kinds.web.apps import sandbox


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PRACTONAUT_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def without_bubblewrap(monkeypatch):
    monkeypatch.setattr(sandbox, "_bubblewrap", tuple)
