"""The server for OpenEnv's clients."""

import asyncio

import aiohttp

from tests.commands import openenv_server

TASK = "excalidraw/connect"
CONNECT = {"name": "connect", "params": {"from": "Request", "to": "Approve"}}
FINISH = {"name": "finish"}
TASKS = [TASK, "excalidraw/recolor", "bpmn/rename-task"]


def test_openenv_is_served_in_its_wire_format():
    async def episode(url):
        async with aiohttp.ClientSession() as http, http.ws_connect(f"{url}/ws") as socket:
            assert (await (await http.get(f"{url}/health")).json())["status"] == "healthy"
            assert (await http.get(f"{url.rpartition('/')[0]}/health")).status == 404
            answers = []
            for kind, data in (
                ("step", CONNECT),
                ("reset", {"seed": 0}),
                ("step", CONNECT),
                ("step", FINISH),
                ("state", None),
            ):
                await socket.send_json({"type": kind, "data": data})
                answers.append(await socket.receive_json())
            return answers

    with openenv_server(TASK) as url:
        early, _, acted, finished, state = asyncio.run(episode(url))
    assert (
        early["type"],
        acted["data"]["done"],
        finished["data"]["reward"],
        state["data"]["step_count"],
    ) == ("error", False, 1, 2)


def test_openenv_serves_many_tasks_but_no_others_and_its_schema_names_the_actions():
    async def ask(url):
        async with aiohttp.ClientSession() as http, http.ws_connect(f"{url}/ws") as socket:
            answers = [await (await http.get(f"{url}/schema")).json()]
            for task in "bpmn/rename-task", "excalidraw/align":
                await socket.send_json({"type": "reset", "data": {"task": task}})
                answers.append((await socket.receive_json())["data"])
            return answers

    with openenv_server(",".join(TASKS)) as url:
        schema, served, other = asyncio.run(ask(url))
    assert {"connect", "finish"} <= set(schema["action"]["properties"]["name"]["enum"])
    assert "connect(from, to" in schema["action"]["description"]
    assert served["observation"]["task"]["id"] == "bpmn/rename-task"
    assert other["code"] == "VALIDATION_ERROR"
