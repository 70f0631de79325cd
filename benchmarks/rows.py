"""The measurements. Each public function is a group of rows, and yields them."""

import asyncio
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import count, cycle, pairwise
from statistics import fmean

import grpc
import psutil
from mcp import Client
from playwright.async_api import async_playwright

import practonaut
from benchmarks.measuring import (
    HERE,
    Row,
    browsergym,
    command,
    interleaved,
    mcp_client,
    mebibytes,
    our_mcp,
    released_command,
    supervisor,
)
from benchmarks.tokens import FAMILIES, all_characters
from practonaut.client.connection import bearer
from practonaut.client.links import player_link
from practonaut.client.owner import Owner
from practonaut.kinds.diagram.board.items import altered
from practonaut.runtime.browser import find_browser
from practonaut.v1.action_pb2 import Action, MoveStep
from practonaut.v1.host_pb2 import ActRequest
from practonaut.v1.host_pb2_grpc import HostStub
from practonaut.worlds.instances import Instance, instance_of, save
from tests.boards import arrow, chain, drawing, step, world

TASK = "excalidraw/insert-between"
MODEL = "bpmn/insert-approval"


async def calls(folder):
    tasks = [_chain_task(folder, size) for size in (10, 1000)]
    async with (
        _empty() as empty,
        our_mcp(TASK) as ours,
        our_mcp(MODEL) as model,
        our_mcp(MODEL) as other_model,
        our_mcp(tasks[0]) as small,
        our_mcp(tasks[1]) as large,
        Client(command("mcp", "--task", TASK, "--http").strip()) as http,
    ):
        models = cycle([_mover(one, "Book trip") for one in (model, other_model)])
        nothing, act, check, act_model, check_model, on_10, on_1000, over_http = await interleaved(
            8,
            lambda: empty.call_tool("nothing"),
            _mover(ours, "Publish"),
            lambda: _call(ours, "check_result"),
            lambda: next(models)(),
            lambda: _call(model, "check_result"),
            _mover(small, "S5"),
            _mover(large, "S5"),
            _mover(http, "Publish"),
            # In blocks, since a lone call finds cold caches, which would flatter the ratios.
            block=40,
        )
        await interleaved(700, _mover(ours, "Publish"))
        _, late = await interleaved(
            3, _mover(ours, "Publish"), lambda: _call(ours, "check_result"), block=40
        )
        _, check_large = await interleaved(
            20, _mover(large, "S5"), lambda: _call(large, "check_result")
        )
    yield Row("`act` over MCP stdio", act, "empty call", nothing, 3.5)
    yield Row("`act` over MCP HTTP", over_http, "empty call", nothing, None)
    yield Row("`act` on 1,000 steps", on_1000, "on 10", on_10, 3)
    yield Row("`check_result`", check, "empty call", nothing, 5)
    yield Row("`check_result` after 1,000 actions", late, "at first", check, 3)
    yield Row("`check_result` on 1,000 steps", check_large, "empty call", nothing, 10)
    yield Row("BPMN `act`, sessions in turn", act_model, "empty call", nothing, 10)
    yield Row("BPMN `check_result`", check_model, "empty call", nothing, 10)


async def starts(folder):
    listed = [[], []]
    for _ in range(6):
        for client, taken in zip((_empty, lambda: our_mcp(TASK)), listed, strict=True):
            command("down")
            started = time.perf_counter()
            async with client() as connected:
                await connected.list_tools()
                taken.append((time.perf_counter() - started) * 1000)
    command("down")
    help_page, task_list = await interleaved(
        8, lambda: command("--help"), lambda: command("tasks", "list")
    )
    yield Row("`mcp` to `tools/list`, group down", listed[1], "empty start", listed[0], 1.5)
    yield Row("`--help`", help_page, "empty start", listed[0], 1 / 3)
    yield Row("`tasks list`", task_list, "empty start", listed[0], 1 / 3)


async def episodes(folder):
    with browsergym() as peer, ExitStack() as opened:
        parent = opened.enter_context(practonaut.open_session(TASK))
        reference = instance_of(TASK).oracle.reference
        parent.act_batch((move.name, move.params) for move in reference)

        def episode():
            with practonaut.open_session(TASK) as session:
                for move in reference:
                    session.act(move.name, move.params)
                assert session.finish().passed

        new, fork, whole = await interleaved(
            100,
            lambda: opened.enter_context(practonaut.open_session(TASK)),
            lambda: opened.enter_context(parent.fork()),
            episode,
            warm_up=5,
        )
        [reset] = await interleaved(5, peer.reset)
        warm = [_bench_seconds(repeats) for repeats in (1, 1, 6)]
        opened.close()
        bench = ("bench", "--agent", "oracle", "--tasks", "excalidraw")
        cold, later = await interleaved(
            3, lambda: command(*bench), peer.reset, between=lambda: command("down")
        )
    reset += later
    yield Row("new session, Python API", new, "BrowserGym reset", reset, 1 / 50)
    yield Row("fork, Python API", fork, "BrowserGym reset", reset, 1 / 50)
    yield Row("an episode of 3 actions, Python API", whole, "BrowserGym reset", reset, None)
    yield Row(
        "one reference run in `bench`",
        [(warm[2] - warm[1]) / 80 * 1000],
        "BrowserGym reset",
        reset,
        1 / 10,
    )
    yield Row("`bench` of 16 tasks, group down", cold, "BrowserGym reset", reset, 3)


async def throughput(folder):
    command("up")
    address = json.loads(command("status", "--json"))["address"]
    echoing = subprocess.Popen(
        [sys.executable, HERE / "yardsticks/empty_rpc.py"], stdout=subprocess.PIPE
    )
    sessions = [await practonaut.open_async_session(TASK) for _ in range(16)]
    rates = ([], [], [])
    numbers = count()
    async with (
        grpc.aio.insecure_channel(f"127.0.0.1:{int(echoing.stdout.readline())}") as empty,
        grpc.aio.insecure_channel(address) as channel,
    ):
        echo = empty.unary_unary("/Empty/Echo")
        host = HostStub(channel)

        def over_grpc(session):
            action = Action(move_step=MoveStep(id="Publish", x=500 + next(numbers) % 97, y=160))
            return host.Act(ActRequest(actions=[action]), metadata=bearer(session.sync.token))

        def in_python(session):
            return session.act(
                "move_step", {"id": "Publish", "x": 500 + next(numbers) % 97, "y": 160}
            )

        for _ in range(4):
            for call, taken in zip(
                (lambda _: echo(b"x"), over_grpc, in_python), rates, strict=True
            ):
                taken.append(await _calls_a_second(call, sessions))
    echoing.terminate()
    echoing.wait()
    for session in sessions:
        await session.close()
    yield Row(
        "actions, 16 sessions over gRPC", rates[1][1:], "empty RPCs", rates[0][1:], 1 / 5, "/s"
    )
    yield Row(
        "actions, 16 sessions, Python API", rates[2][1:], "empty RPCs", rates[0][1:], 1 / 5, "/s"
    )


async def memory(folder, actions=100_000):
    command("down")
    with browsergym() as peer:
        peer.step()
        theirs = mebibytes(peer.pid)
    async with our_mcp(TASK) as ours:
        await interleaved(50, _mover(ours, "Publish"), lambda: _call(ours, "check_result"))
        # A supervisord that an earlier group of rows started and stopped is a zombie here.
        alive = (one for one in psutil.Process().children() if one.status() != psutil.STATUS_ZOMBIE)
        [gateway] = [one.pid for one in alive if "mcp" in one.cmdline()]
        one = mebibytes(gateway, supervisor())
        sessions = [await practonaut.open_async_session(TASK, seed=n) for n in range(256)]
        sizes = []
        done = 0
        for until in 2560, actions // 2, actions:
            while done < until:
                params = {"id": "s4", "x": 500 + done % 97, "y": 160}
                await asyncio.gather(*(s.act("move_step", params) for s in sessions))
                done += len(sessions)
            sizes.append(mebibytes(gateway, supervisor()))
    for session in sessions:
        await session.close()
    yield Row("memory, one session", [one], "BrowserGym", [theirs], 1.1, "MiB")
    yield Row("memory, 256 sessions", sizes[:1], "one session", [one], 1.25, "MiB")
    yield Row(f"the same after {actions:,} actions", sizes[2:], "one session", [one], 1.25, "MiB")
    yield Row("the same, against half-way", sizes[2:], "half-way", sizes[1:2], 1.05, "MiB")


async def pixels(folder):
    with browsergym() as peer, ExitStack() as opened:
        spots = cycle([{"x": 640, "y": 600}, {"x": 500, "y": 420}])

        def new_session():
            session = opened.enter_context(practonaut.open_session(TASK, interface="pixels"))
            assert session.call("screenshot").picture
            return session

        # The pause is when spare pages are opened, as they are while an agent thinks.
        new, reset = await interleaved(6, new_session, peer.reset, between=lambda: time.sleep(2))
        session = new_session()
        time.sleep(2)
        click, peer_step = await interleaved(
            30, lambda: session.call("click", next(spots)), peer.step
        )
    yield Row("pixels: click with screenshot", click, "BrowserGym step", peer_step, 1 / 3)
    yield Row("pixels: new session", new, "BrowserGym reset", reset, 1 / 3)


async def player(folder):
    command("up")
    with browsergym() as peer, Owner() as owner:
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=find_browser())
            for name, task, id, target in (
                ("library", TASK, "Publish", 1 / 2),
                ("1,000 steps", _chain_task(folder, 1000), "S5", None),
            ):
                info = owner.open(instance_of(str(task)).world)
                page = await browser.new_page()
                await page.goto(player_link(owner.home, session=info.id))
                await page.wait_for_selector("[data-ready=true]")
                client = owner.as_agent(info)
                places = count(500)

                async def shown(client=client, page=page, id=id, places=places):
                    revision = client.act(
                        "move_step", {"id": id, "x": next(places), "y": 160}
                    ).revision
                    await page.evaluate(_UNTIL_PAINTED, revision)

                seen, peer_step = await interleaved(20, shown, peer.step)
                await page.close()
                yield Row(
                    f"Player: action to screen, {name}", seen, "BrowserGym step", peer_step, target
                )


async def scaling(folder):
    command("up")
    making = []
    checking = []
    for steps in 50, 500:
        items = chain(steps)
        task = folder / f"made-{steps}"
        added = step("New", -300, 0)
        start, goal = (folder / f"{name}-{steps}.excalidraw" for name in ("start", "goal"))
        start.write_bytes(drawing(*items))
        goal.write_bytes(drawing(*items, added, arrow(added, items[0])))
        making.append(("tasks", "from-scenes", start, goal, "--out", task))
        checking.append(("check", task, goal))
    yield await _tenfold("`from-scenes`, 500 steps", *making)
    yield await _tenfold("`check`, 500 steps", *checking)
    yield await _tenfold("`check`, a pile of 2,000 steps", *(_pile(folder, n) for n in (200, 2000)))


def _pile(folder, size):
    """The arguments of a check on steps that all lie on each other, and have all been moved."""
    steps = [step(f"S{n}", n % 7, n % 11) for n in range(size)]
    goal = {"exists": {"label": "New"}}
    made = world(drawing(*steps), goal, free=[{"aspects": ["place", "visibility"]}])
    made.level = 1
    save(Instance(made, None), task := folder / f"pile-{size}")
    answer = folder / f"pile-{size}.excalidraw"
    answer.write_bytes(drawing(*(altered(one, x=one.x + 20) for one in steps), step("New", -300)))
    return "check", task, answer


async def authoring(folder):
    command("up")
    first = step("First", 0, -200)
    small, large = (_authoring(folder, [first], _winding(steps)) for steps in (30, 150))
    few, many = await interleaved(3, small, large)
    yield Row("`from-scenes`, a change of 150 steps", many, "a change of 30", few, 6)
    items = chain(500)
    added = step("New", -300, 0)
    with browsergym() as peer:
        one_change = _authoring(folder, items, [added, arrow(added, items[0])])
        made, reset = await interleaved(3, one_change, peer.reset)
    yield Row("`from-scenes`, one change on 500 steps", made, "BrowserGym reset", reset, 3)
    generating = []
    for steps, tasks in (50, 10), (500, 10), (50, 100):
        file = folder / f"chain-{steps}.excalidraw"
        file.write_bytes(drawing(*chain(steps)))
        out = folder / f"generated-{steps}-{tasks}"
        generating.append(("tasks", "generate", file, "--count", tasks, "--out", out))
    works = (partial(command, *arguments) for arguments in generating)
    usual, larger, more = await interleaved(1, *works, warm_up=0)
    yield Row("`tasks generate`, 10 tasks on 500 steps", larger, "on 50 steps", usual, 15)
    yield Row("`tasks generate`, 100 tasks on 50 steps", more, "10 tasks", usual, 15)


def _winding(length):
    """Steps in rows that run to and fro, each with an arrow to the next."""
    columns = [*range(25), *reversed(range(25))]
    steps = [step(f"S{n}", columns[n % 50] * 240, n // 25 * 160) for n in range(length)]
    return [*steps, *(arrow(one, other) for one, other in pairwise(steps))]


def _authoring(folder, items, added):
    """Each call makes a task of another name, so that no process has seen its world before."""
    name = f"{len(items)}-{len(added)}"
    start, goal = (folder / f"{side}-{name}.excalidraw" for side in ("start", "goal"))
    start.write_bytes(drawing(*items))
    goal.write_bytes(drawing(*items, *added))
    outs = (folder / f"made-{name}-{number}" for number in count())
    return lambda: command("tasks", "from-scenes", start, goal, "--out", next(outs))


async def reports(folder):
    """Each version reads a bench of its own making."""
    released = partial(released_command, folder / "released-home")
    tasks = "excalidraw/connect,excalidraw/decision"
    benches = (command, 1_000), (command, 10_000), (released, 10_000)
    outs = [folder / f"bench-{number}" for number in range(len(benches))]
    with ThreadPoolExecutor() as threads:
        options = "bench", "--agent", "random", "--tasks", tasks, "--repeats"
        making = [
            threads.submit(run, *options, runs // 2, "--out", out)
            for (run, runs), out in zip(benches, outs, strict=True)
        ]
    for one in making:
        one.result()
    for option in ("--verify",), ("--html", folder / "report.html"):
        works = [
            partial(run, "report", out, *option)
            for (run, _), out in zip(benches, outs, strict=True)
        ]
        small, large, before = await interleaved(1, *works, warm_up=0)
        work = f"`report {option[0]}`, 10,000 runs"
        yield Row(work, large, "a tenth of it", small, 15)
        yield Row(work, large, "version 0.1.0", before, 1 / 3)
    released("down")


async def tokens(folder):
    released = json.loads((HERE / "yardsticks/characters-0.1.0.json").read_text())
    ours = all_characters()

    def row(work, tasks, target):
        now, then = (
            [fmean(sum(side[task].values()) for task in tasks)] for side in (ours, released)
        )
        return Row(f"a reference episode of {work}", now, "version 0.1.0", then, target, "chars")

    yield row("the library, mean", [task for task in released if task not in FAMILIES], 2 / 3)
    for family in FAMILIES:
        yield row(f"`{family}`", [family], 1 / 2)


async def challenges(folder):
    seeds = count()
    with Owner() as owner:

        def make_and_check(task):
            # A new prompt makes a new world, which the checker has to prepare afresh.
            made = instance_of(task, next(seeds)).world
            made.prompt += str(next(seeds))
            owner.check_world(made)

        names = [f"challenge/{family}-5" for family in ("untangle", "pack", "repair")]
        works = [lambda task=task: make_and_check(task) for task in (TASK, *names)]
        library, *generated = await interleaved(20, *works)
    for name, taken in zip(names, generated, strict=True):
        yield Row(f"making and checking `{name}`", taken, "a library task", library, 20)


_UNTIL_PAINTED = """async (revision) => {
  const history = document.querySelector(".history");
  while (history.start < revision) await new Promise((go) => setTimeout(go));
  await new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
}"""


async def _tenfold(name, *commands):
    works = (partial(command, *arguments) for arguments in commands)
    small, large = await interleaved(1, *works, warm_up=0)
    return Row(name, large, "a tenth of it", small, 15)


def _empty():
    return mcp_client(sys.executable, HERE / "yardsticks/empty_mcp.py")


async def _call(client, tool, arguments=None):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result


def _mover(client, label):
    places = cycle(range(560, 600))
    return lambda: _call(
        client, "act", {"name": "move_step", "params": {"id": label, "x": next(places), "y": 70}}
    )


def _chain_task(folder, size):
    made = world(drawing(*chain(size)))
    made.level = 1
    save(Instance(made, None), folder / f"chain-{size}")
    return folder / f"chain-{size}"


def _bench_seconds(repeats):
    started = time.perf_counter()
    command(
        "bench", "--agent", "oracle", "--tasks", "excalidraw", "--repeats", repeats, "--jobs", 1
    )
    return time.perf_counter() - started


async def _calls_a_second(call, sessions, seconds=2):
    async def keep_calling(session):
        made = 0
        while time.perf_counter() < started + seconds:
            await call(session)
            made += 1
        return made

    started = time.perf_counter()
    return sum(await asyncio.gather(*map(keep_calling, sessions))) / (time.perf_counter() - started)
