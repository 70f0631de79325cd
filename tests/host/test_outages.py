"""Sessions carry on when a process goes."""

import signal
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Event

import psutil
import pytest

from practonaut.client.owner import Owner
from practonaut.v1.history_pb2 import MODEL_ONLY
from tests.boards import client_on, drawing, step, world
from tests.commands import until
from tests.processes import kill
from tests.soak import soak


@pytest.mark.slow
def test_a_short_soak_loses_and_doubles_nothing(own_home):
    assert soak(sessions=8, actions=2400, kills=10).faults == []


@pytest.mark.parametrize(
    "outage",
    [
        "engine_0",
        "browser",
        pytest.param("rescale", marks=pytest.mark.slow),
    ],
)
def test_no_action_is_refused_when_an_engine_goes_under_load(own_home, outage):
    over, revisions = Event(), {}

    def keep_acting(client):
        for x in count(1):
            revisions[client.id] = client.act("move_step", {"id": "A", "x": x, "y": 0}).revision
            assert revisions[client.id] == x
            if over.is_set():
                return

    def let_all_act():
        before = dict(revisions)
        until(
            lambda: (
                any(one.done() for one in acting)
                or all(
                    revisions.get(client.id, 0) > before.get(client.id, 0) + 2 for client in clients
                )
            )
        )

    with Owner() as owner, ThreadPoolExecutor(12) as threads:
        owner.group.scale(3 if outage == "rescale" else 1)
        clients = [client_on(owner, drawing(step("A"))) for _ in range(12)]
        acting = [threads.submit(keep_acting, client) for client in clients]
        try:
            for _ in range(2):
                let_all_act()
                owner.group.scale(0) if outage == "rescale" else kill(outage, owner.group)
            let_all_act()
        finally:
            over.set()
        for one in acting:
            one.result()


def test_a_long_history_gets_the_same_check_from_a_new_checker(owner):
    connected = {"connected": {"from": "A", "to": "B"}}
    client = client_on(owner, world(drawing(step("A"), step("B", 300)), connected), mode=MODEL_ONLY)
    client.act("connect", {"from": "A", "to": "B"})
    client.act("disconnect", {"id": "a1"})
    client.act_batch(("move_step", {"id": "A", "x": 0, "y": y % 2}) for y in range(1, 500))
    before = owner.as_person(client.id).check()
    assert (before.revision, before.conditions[0].lost_after) == (501, 2)
    kill("checker", owner.group)
    assert owner.as_person(client.id).check() == before


@pytest.mark.slow
def test_a_frozen_browser_is_replaced(own_home):
    with Owner() as owner, ThreadPoolExecutor(1) as thread:
        client = client_on(owner, drawing(step("A")))
        for process in psutil.Process(owner.group.processes()["engine_0"]).children(recursive=True):
            process.send_signal(signal.SIGSTOP)
        assert thread.submit(client.act, "add_step", {"label": "N"}).result(60).revision == 1
