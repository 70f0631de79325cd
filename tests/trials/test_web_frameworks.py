"""Tasks on a web app through each of the other ways in: MCP, gRPC, Inspect and OpenEnv."""

import asyncio
import json
import os

import aiohttp
import pytest
from mcp import Client, StdioServerParameters

from tests.commands import PRACTONAUT, example, openenv_server
from tests.kinds.web.client.notes_tasks import TASKS, move, write_tasks
from tests.kinds.web.notes_app import commenting, new_comments, notes_app

pytestmark = pytest.mark.slow


@pytest.fixture
def tasks(tmp_path):
    return write_tasks(tmp_path / "tasks", notes_app().name)


def test_an_app_is_served_over_mcp_with_no_goal_and_its_session_is_kept(owner):
    arguments = ["mcp", "--app", notes_app().name]
    server = StdioServerParameters(command=PRACTONAUT, args=arguments, env=dict(os.environ))

    async def comment():
        async with Client(server) as client:
            actions = [move(name, **params) for name, params in commenting("Over MCP.")]
            return await client.call_tool("act_batch", {"actions": actions})

    assert not asyncio.run(comment()).is_error
    [session] = owner.sessions(limit=1)
    assert new_comments(owner.record(session.id)) == ["Over MCP."]


def test_the_grpc_example_passes(tasks, monkeypatch):
    monkeypatch.setenv("PATH", PRACTONAUT.rpartition("/")[0], prepend=":")
    reference = TASKS["delete"]["reference"]
    words = [word for one in reference for word in (one["name"], json.dumps(one["params"]))]
    assert example("grpc_client.py", tasks / "delete", *words) == "passed: True\n"


def test_inspect_scores_an_answer(inspect, tasks):
    [sample] = inspect(("observe", {}), ("finish", {"answer": "204"}), tasks=str(tasks / "ask"))
    assert sample.scores["verdict"].value == "C"


def test_openenv_pays_for_a_solved_task(tasks):
    async def rewards(url):
        async with aiohttp.ClientSession() as http, http.ws_connect(f"{url}/ws") as socket:
            await socket.send_json({"type": "reset"})
            assert "Groceries" in (await socket.receive_json())["data"]["observation"]["page"]
            paid = []
            for action in *TASKS["delete"]["reference"], move("finish"):
                await socket.send_json({"type": "step", "data": action})
                paid.append((await socket.receive_json())["data"]["reward"])
            return paid

    with openenv_server(tasks / "delete") as url:
        assert asyncio.run(rewards(url)) == [0, 0, 0, 1]
