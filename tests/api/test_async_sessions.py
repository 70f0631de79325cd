"""The asynchronous sessions of the Python API."""

import asyncio
import threading

import practonaut

TASK = "excalidraw/connect"
CONNECT = {"name": "connect", "params": {"from": "Request", "to": "Approve"}}


def test_the_async_api_runs_sessions_side_by_side():
    async def episode():
        async with practonaut.open_async_session(TASK) as session, session.fork() as branch:
            await branch.act(**CONNECT)
            return (await session.check()).passed, (await branch.finish()).passed

    async def many():
        return await asyncio.gather(*(episode() for _ in range(8)))

    assert asyncio.run(many()) == [(False, True)] * 8


def test_calls_on_an_async_session_run_in_the_order_in_which_they_start():
    async def episode():
        async with practonaut.open_async_session(TASK) as session:
            adds = [session.act("add_step", {"label": f"N{n}"}) for n in range(20)]
            *changes, branch, _, verdict = await asyncio.gather(
                *adds, session.reset(), session.fork(), session.act(**CONNECT), session.finish()
            )
            async with branch:
                revisions = [one.revision for one in (*changes, await branch.observe())]
            return revisions, verdict.passed

    assert asyncio.run(episode()) == ([*range(1, 22), 21], True)


def test_a_cancelled_call_takes_effect_if_it_has_begun_and_is_dropped_if_not():
    begun = threading.Event()
    go_on = threading.Event()

    def slowly():
        begun.set()
        go_on.wait(30)
        yield "connect", CONNECT["params"]

    async def episode():
        async with practonaut.open_async_session(TASK) as session:
            running = asyncio.create_task(session.act_batch(slowly()))
            waiting = asyncio.create_task(session.act("delete_step", {"id": "Archive"}))
            last = asyncio.create_task(session.finish())
            await asyncio.to_thread(begun.wait)
            running.cancel()
            waiting.cancel()
            # The time in which `finish` would overtake.
            await asyncio.wait([last], timeout=0.3)
            go_on.set()
            return await last

    assert asyncio.run(episode()).passed
