"""A fault in a built-in agent is the result of one run."""

from practonaut.bench.agents.built_in import SCRIPTS, BuiltIn


def test_an_exception_in_a_script_ends_its_run_and_names_itself(monkeypatch):
    monkeypatch.setitem(SCRIPTS, "oracle", lambda context, connect: {}["#123456"])
    result = BuiltIn("oracle").run(context=None)
    assert (result.status, result.cause) == (
        "agent_failed",
        "The script failed: KeyError('#123456')",
    )
