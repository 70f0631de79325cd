"""Our tasks in Inspect."""

import json

import pytest

import practonaut
from practonaut.base.errors import BadInput

TASK = "excalidraw/connect"
CONNECT = {"name": "connect", "params": {"from": "Request", "to": "Approve"}}


def test_inspect_runs_our_tasks_and_our_checker_scores_them_also_at_a_limit(inspect):
    samples = inspect(("act", CONNECT), *[("observe", {})] * 9, seeds=4, message_limit=6)
    assert [sample.scores["verdict"].value for sample in samples] == ["C", "I", "I"]
    assert samples[0].limit.type == "message"
    with pytest.raises(BadInput, match='"actions" or "pixels"'):
        inspect(interface="file")


def test_inspect_reads_and_counts_calls_as_mcp_does(inspect):
    calls = [
        ("act", CONNECT | {"params": json.dumps(CONNECT["params"])}),
        ("act", {"name": "fly", "params": {}}),
        ("act", {"name": "connect"}),
        ("observe", {"page": "1", "ids": '["s2"]', "near": None}),
    ]
    [sample] = inspect(*calls)
    told = [one for one in sample.messages if one.role == "tool"]
    replies = [json.loads(one.error.message if one.error else one.text) for one in told]
    with practonaut.open_session(TASK, budget={"actions": 50}) as session:
        assert replies == [session.call(*call).data for call in calls]
    assert (replies[-1]["budget"], sample.scores["verdict"].value) == ({"actions": 47}, "C")
