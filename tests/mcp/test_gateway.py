"""MCP, with the official client and with bare lines of JSON."""

import asyncio
import json
import os
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import pytest
from mcp import Client, StdioServerParameters
from mcp_types import Implementation

from practonaut.client.group import Group
from practonaut.client.tools import Tools
from practonaut.runtime.home import Home
from practonaut.v1.host_pb2 import ACTIONS
from practonaut.worlds.instances import instance_of
from practonaut.worlds.library import select
from tests.boards import client_on
from tests.commands import PRACTONAUT, run, run_json

TASK = "excalidraw/connect"
CONNECT = {"name": "connect", "params": {"from": "Request", "to": "Approve"}}


def client_for(transport, mode="auto"):
    server = StdioServerParameters(
        command=PRACTONAUT, args=["mcp", "--task", TASK], env=dict(os.environ)
    )
    if transport == "http":
        server = run("mcp", "--task", TASK, "--http").stdout.strip()
    return Client(
        server, mode=mode, client_info=Implementation(name=f"test-{transport}", version="1")
    )


def size(value):
    return len(json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode())


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_a_client_solves_a_task(transport, mode):
    async def solve():
        async with client_for(transport, mode) as client:
            listed = await client.list_tools()
            assert size(listed.model_dump(exclude_none=True, by_alias=True)) < 6000
            assert all(tool.annotations for tool in listed.tools)
            task = json.loads((await client.read_resource("practonaut://task")).contents[0].text)
            assert task["conditions"][0]["formal"] == 'connected("Request", "Approve")'
            assert task["prompt"] in (await client.get_prompt("practise")).messages[0].content.text
            assert not (await client.call_tool("check_result")).structured_content["passed"]
            explained = (await client.call_tool("explain_result")).structured_content
            assert explained["errors"][1]["class"] == "missing_arrow"
            acted = await client.call_tool("act", CONNECT)
            assert json.loads(acted.content[0].text) == acted.structured_content
            again = (await client.call_tool("explain_result")).structured_content
            assert "changed since" in again.pop("stale")
            assert again == explained
            picture = await client.call_tool("look")
            assert (picture.content[1].mime_type, picture.structured_content) == ("image/png", None)
            assert (await client.call_tool("finish")).structured_content["passed"]
            late = await client.call_tool("undo")
            assert (late.is_error, late.structured_content["error"]["code"]) == (
                True,
                "session_ended",
            )

    asyncio.run(solve())
    newest = run_json("sessions", "list")[0]
    assert (newest["agent"], newest["passed"]) == (f"test-{transport}", True)


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_parallel_calls_queue_and_all_apply(transport):
    async def add_twenty():
        async with client_for(transport) as client:
            calls = (
                client.call_tool("act", {"name": "add_step", "params": {"label": f"N{n}"}})
                for n in range(20)
            )
            return [
                result.structured_content["revision"] for result in await asyncio.gather(*calls)
            ]

    assert sorted(asyncio.run(add_twenty())) == list(range(1, 21))


def begin_call(url, tool, arguments):
    """Sends the head of a call. Gives its connection, and the body that is still to send."""
    params = {"name": tool, "arguments": arguments}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    connection = HTTPConnection(urlsplit(url).netloc, timeout=30)
    headers = {"Content-Type": "application/json", "Accept": "application/json"}
    connection.request("POST", urlsplit(url).path, None, headers | {"Content-Length": len(body)})
    return connection, body.encode()


def reply_on(connection):
    with closing(connection):
        return json.load(connection.getresponse())["result"]["structuredContent"]


def call_over_http(url, tool, arguments):
    connection, body = begin_call(url, tool, arguments)
    connection.send(body)
    return reply_on(connection)


def test_http_calls_of_a_session_keep_their_order_of_arrival_and_hold_up_no_other():
    url, other = (run("mcp", "--task", TASK, "--http").stdout.strip() for _ in range(2))
    act, act_body = begin_call(url, "act", CONNECT)
    # Each answer to the other session shows that the gateway has read what was sent before.
    call_over_http(other, "observe", {})
    finish, finish_body = begin_call(url, "finish", {})
    finish.send(finish_body)
    call_over_http(other, "observe", {})
    act.send(act_body)
    assert (reply_on(act).get("revision"), reply_on(finish)["passed"]) == (1, True)


def test_a_session_that_was_deleted_has_ended(owner):
    url = run("mcp", "--task", TASK, "--http").stdout.strip()
    # Sent as the bare word NaN, which must not arrive as null and be left out.
    nowhere = {"name": "add_step", "params": {"label": "N", "x": float("nan")}}
    assert "finite" in call_over_http(url, "act", nowhere)["error"]["message"]
    owner.delete(owner.sessions(1)[0].id)
    assert call_over_http(url, "observe", {})["error"]["code"] == "session_ended"


def test_tools_are_listed_before_the_group_is_up_and_stdout_is_only_json_rpc(tmp_path, monkeypatch):
    monkeypatch.setenv("PRACTONAUT_HOME", str(tmp_path))
    group = Group(Home.default())
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    server = subprocess.Popen([PRACTONAUT, "mcp", "--task", TASK], text=True, **pipes)

    def ask(method, **params):
        print(
            json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}),
            file=server.stdin,
            flush=True,
        )
        return json.loads(server.stdout.readline())

    try:
        # While this is held, no group can start.
        with group._exclusively():
            ask(
                "initialize",
                protocolVersion="2025-06-18",
                capabilities={},
                clientInfo={"name": "bare", "version": "1"},
            )
            assert len(ask("tools/list")["result"]["tools"]) == 10
        assert ask("tools/call", name="fly", arguments={})["result"]["isError"]
        assert "error" in ask("no/such")
        assert (
            ask("tools/call", name="act", arguments=CONNECT)["result"]["structuredContent"][
                "revision"
            ]
            == 1
        )
        stdout, stderr = server.communicate(timeout=30)
        assert (stdout, server.returncode) == ("", 0)
        assert "Watch or join: http://127.0.0.1:" in stderr
    finally:
        server.kill()
        group.stop()


@pytest.mark.parametrize(
    ("suffix", "headers", "status"),
    [
        ("x", {}, 401),
        ("", {"Host": "evil.example"}, 421),
        ("", {"Origin": "http://evil.example"}, 403),
    ],
)
def test_http_wants_the_token_and_its_own_host(suffix, headers, status):
    url = run("mcp", "--task", TASK, "--http").stdout.strip()
    with pytest.raises(HTTPError) as error:
        urlopen(Request(url + suffix, b"{}", {"Content-Type": "application/json"} | headers))
    assert error.value.code == status


def test_values_may_come_as_json_strings_and_a_label_stays_text(owner):
    tools = Tools(client_on(owner, instance_of(TASK).world), "excalidraw", ACTIONS)
    actions = [
        {"name": "add_step", "params": json.dumps({"label": label, "x": "0", "y": y})}
        for label, y in (("123", 200), ("[1]", 400))
    ]
    reply = tools.call("act_batch", {"actions": json.dumps(actions), "expected_revision": "0"})
    assert [step["label"] for step in reply.data["changed"]["steps"]] == ["123", "[1]"]
    assert not tools.call(
        "act", {"name": "group_steps", "params": {"ids": '["123", "[1]"]'}}
    ).is_error
    for tool, arguments in (
        ("observe", {"page": -1}),
        ("observe", {"pge": 1}),
        ("act", {"name": "undo"}),
        ("act_batch", {"actions": 3}),
    ):
        assert tools.call(tool, arguments).data["error"]["code"] == "invalid_argument"


@pytest.mark.parametrize("task", select("excalidraw"))
def test_replies_are_small(owner, task):
    instance = instance_of(task)
    tools = Tools(client_on(owner, instance.world), "excalidraw", ACTIONS)
    assert size(tools.call("observe").data) < 1800
    for move in instance.oracle.reference:
        assert size(tools.call("act", move.model_dump()).data) < 400
