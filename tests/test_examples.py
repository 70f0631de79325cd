"""The scripts in `examples/`."""

import pytest

from tests.commands import PRACTONAUT, example, run

TASK = "excalidraw/connect"


def test_the_grpc_example_passes(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", PRACTONAUT.rpartition("/")[0], prepend=":")
    run("tasks", "export", TASK, "--out", tmp_path)
    assert example("grpc_client.py", tmp_path / "world") == "passed: True\n"


def test_the_tree_search_example_finds_a_solution():
    assert "('connect', {'from': 'Ticket', 'to': 'Support'})" in example("tree_search.py")


@pytest.mark.slow
def test_the_learning_example_beats_chance_on_instances_that_it_never_saw():
    first, *_, last = (float(line.split()[1]) for line in example("learn_policy.py").splitlines())
    assert first < 0.1
    assert last > 0.5
