"""What real clients do to our tools: add arguments, rewrite schemas and cut long results."""

import asyncio
import json

import jsonschema
import orjson
import pytest
from mcp import Client

from practonaut.base import limits
from practonaut.client.tool_schemas import strict
from practonaut.client.tools import Tools
from practonaut.client.toolset import tools_for
from practonaut.kinds import APPS
from practonaut.v1.goal_pb2 import Condition, Exists
from practonaut.v1.host_pb2 import ACTIONS, PIXELS, Interface, Settings
from practonaut.v1.world_pb2 import Budget
from practonaut.worlds.instances import instance_of
from tests.boards import arrow, drawing, step
from tests.commands import run
from tests.models import model_server

TASK = "excalidraw/connect"
CONNECT = {"from": "Request", "to": "Approve"}


def tools_on(owner, world, interface=ACTIONS):
    info = owner.open(world, Settings(interface=interface, budget=Budget(actions=5)))
    return Tools(owner.as_agent(info), world.app, interface)


def schemas_in(schema):
    yield schema
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]
    for one in [*inner, schema["items"]] if "items" in schema else inner:
        yield from schemas_in(one)


def test_a_clients_own_arguments_cost_nothing_and_a_misspelt_one_is_refused(owner):
    tools = tools_on(owner, instance_of(TASK).world)
    extra = {"wait_for_previous": True}
    reply = tools.call("act", {"name": "connect", "params": CONNECT} | extra).data
    assert (reply["budget"], reply["ignored"]) == ({"actions": 4}, ["wait_for_previous"])
    misspelt = tools.call("finish", {"notes": "done"}).data["error"]["message"]
    assert 'Did you mean "note"?' in misspelt
    assert tools.call("finish", extra).data["passed"]


@pytest.mark.parametrize("interface", Interface.values())
@pytest.mark.parametrize("app", APPS)
def test_schemas_lose_nothing_to_a_stripping_client_and_can_be_made_strict(app, interface):
    for tool in tools_for(app, interface).values():
        for schema in schemas_in(tool.schema):
            assert isinstance(schema["type"], str)
            assert schema.keys() <= {"type", "enum", "items", "properties", "required"}
            if schema["type"] == "object" and schema is not tool.schema:
                assert schema["properties"]
        for schema in schemas_in(strict(tool.schema)):
            if schema.get("type") == "object":
                assert schema["required"] == list(schema["properties"])
                assert schema["additionalProperties"] is False


@pytest.mark.parametrize("nothing", [None, {"string": "", "number": 0, "array": []}])
def test_a_model_that_must_fill_in_every_parameter_can_act(owner, nothing):
    tools = tools_on(owner, instance_of(TASK).world)
    schema = tools.offered["act"].schema
    declared = schema["properties"]["params"]["properties"]
    params = {name: nothing and nothing[one["type"]] for name, one in declared.items()} | CONNECT
    call = {"name": "connect", "params": params, "expected_revision": 0}
    jsonschema.validate(call, strict(schema))
    assert not tools.call("act", call).is_error
    assert tools.call("finish", {"note": None}).data["passed"]


def world_with(items, conditions=1, prompt="Add the steps."):
    world = instance_of(TASK).world
    world.document = drawing(*items)
    world.prompt = prompt
    del world.goal.conditions[:]
    world.goal.conditions.extend(
        Condition(id=f"c{n}", exists=Exists(label=f"New step {n}")) for n in range(conditions)
    )
    return world


def steps(count, label):
    return [
        step(f"s{n}", n % 20 * 300.25, n // 20 * 200.25, label=f"{label} {n}") for n in range(count)
    ]


def hub(steps):
    return [*steps, *(arrow(steps[0], other) for other in steps[1:])]


def all_pages(tools, **arguments):
    first = tools.call("observe", arguments).data
    later = range(2, first.get("pages", 1) + 1)
    pages = [first, *(tools.call("observe", arguments | {"page": n}).data for n in later)]
    assert max(len(orjson.dumps(page)) for page in pages) <= limits.PAGE_BYTES
    return pages


@pytest.mark.parametrize(
    "items",
    [
        steps(300, "S"),
        steps(60, '"Größe" 审批\n' * 40),
        hub(steps(400, "S")),
    ],
    ids=["many", "long labels", "a hub"],
)
def test_pages_are_cut_by_size_and_hold_the_whole_board(owner, items):
    pages = all_pages(tools_on(owner, world_with(items)), points=True)
    listed = {one["id"] for page in pages for kind in page["board"].values() for one in kind}
    assert len(listed) == len(items)
    assert all(page["task"] == pages[0]["task"] for page in pages)
    assert len(orjson.dumps(pages[0])) > limits.PAGE_BYTES / 2


@pytest.mark.parametrize("interface", [ACTIONS, PIXELS])
def test_a_long_task_goes_on_over_pages(owner, interface):
    world = world_with(steps(3, "S"), conditions=300, prompt='Add "Größe". ' * 2000)
    pages = all_pages(tools_on(owner, world, interface))
    assert "".join(page["task"]["prompt"] for page in pages) == world.prompt
    assert sum(len(page["task"]["conditions"]) for page in pages) == 301


def test_the_server_answers_what_clients_ask_at_their_start(tmp_path):
    run("tasks", "export", TASK, "--out", tmp_path)
    file = tmp_path / "world/world.json"
    prompt = "Draw the arrow. " * 2000
    file.write_text(json.dumps(json.loads(file.read_text()) | {"prompt": prompt}))

    async def start():
        async with Client(run("mcp", "--task", tmp_path, "--http").stdout.strip()) as client:
            assert (await client.list_resource_templates()).resource_templates == []
            tools = (await client.list_tools()).tools
            assert [one.name for one in tools if one.annotations.destructive_hint] == ["finish"]
            task = json.loads((await client.read_resource("practonaut://task")).contents[0].text)
            assert (task["prompt"], len(task["conditions"])) == (prompt, 2)

    asyncio.run(start())


def test_inspect_gives_a_strict_provider_schemas_that_it_takes(tmp_path, monkeypatch):
    from inspect_ai import eval as evaluate

    from practonaut.gym.inspect_tasks import bench

    with model_server() as (address, requests):
        monkeypatch.setenv("SCRIPTED_BASE_URL", f"{address}/v1")
        monkeypatch.setenv("SCRIPTED_API_KEY", "none")
        monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
        options = {"log_dir": str(tmp_path), "display": "none"}
        [log] = evaluate(bench(TASK), model="openai-api/scripted/script", **options)
    assert log.status == "success", log.error.message
    assert log.results.scores[0].metrics["accuracy"].value == 1
    for tool in requests[0]["tools"]:
        assert tool["function"]["strict"]
        for schema in schemas_in(tool["function"]["parameters"]):
            if schema.get("type") == "object":
                assert schema["required"] == list(schema["properties"])
                assert schema["additionalProperties"] is False
