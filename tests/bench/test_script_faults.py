"""A fault in a built-in agent is the ending of one run."""

from practonaut.bench.agents.built_in import SCRIPTS, BuiltIn


def test_an_exception_in_a_script_ends_its_run_and_names_itself(monkeypatch):
    monkeypatch.setitem(SCRIPTS, "oracle", lambda assignment, connect: {}["#123456"])
    ending = BuiltIn("oracle").work(assignment=None)
    assert (ending.status, ending.cause) == (
        "agent_failed",
        "The script failed: KeyError('#123456')",
    )
