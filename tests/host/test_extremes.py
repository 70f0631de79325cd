"""What is larger or deeper than the host expects."""

import asyncio

import pytest

from practonaut.base.errors import Refusal
from practonaut.services.host import origins
from practonaut.services.host.store.queries import Store
from practonaut.v1.history_pb2 import MODEL_ONLY
from practonaut.v1.host_pb2 import BENCH, ActRequest, Settings
from practonaut.v1.web_pb2 import WebAction
from tests.boards import drawing, step, world
from tests.kinds.web.notes_app import COMMENT_ON_GROCERIES, quick_notes_app, world_on


def test_a_start_that_is_larger_than_the_cache_opens(tmp_path, monkeypatch):
    monkeypatch.setattr(origins, "_CACHE_BYTES", 1)
    cache = origins.Origins(Store(tmp_path / "sessions.db"), engines=None, checker=None)
    origin = asyncio.run(cache.of(world(drawing(step("A"))), MODEL_ONLY, has_goal=False))
    assert cache.stored(origin.id) is origin


def test_parameters_that_nest_too_deeply_to_be_written_are_refused_and_logged(owner):
    info = owner.open(world_on(quick_notes_app(), COMMENT_ON_GROCERIES), Settings(purpose=BENCH))
    action = WebAction(name="click", params='{"ref": ' + "[" * 300 + "]" * 300 + "}")
    connection, host = owner.host_connection

    with pytest.raises(Refusal):
        connection.call(host.Act, ActRequest(web_actions=[action]), info.agent_token)

    assert [call.code for call in owner.record(info.id).calls] == ["invalid_argument"]
    owner.delete(info.id)
