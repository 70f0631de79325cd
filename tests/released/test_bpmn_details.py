"""Boards of 0.1.0 hold no conditions, default flows or kinds of event, though its models did."""

import shutil
from pathlib import Path

import pytest

from practonaut import Refusal
from practonaut.client.owner import Owner
from practonaut.v1.board_pb2 import Part, Patch

RELEASED = Path(__file__).parent / "0.1.0"


def test_a_session_is_carried_on_in_its_own_format_and_still_guards_them(own_home):
    shutil.copy(RELEASED / "bpmn-conditions.db", own_home.database)
    with Owner(own_home) as owner:
        [stored] = owner.sessions()
        record = owner.record(stored.id)
        owner.reenact(record.world, record.history)

        seat = owner.as_agent(owner.fork(stored.id))
        with pytest.raises(Refusal, match="older version"):
            seat.act("set_condition", {"id": "yes", "condition": "${false}"})
        seat.act("connect", {"from": "Book", "to": "Deliver"})
        assert seat.check().passed
        harmed = owner.fork(seat.id)
        assert seat.finish().passed

        xml = owner.export(harmed.id).data.decode().replace("${paid}", "${false}")
        owner.edit(harmed.id, Patch(put=[Part(key="xml", value=xml)]), harmed.revision, "harm")
        assert not owner.as_agent(harmed).finish().passed

        fresh = owner.as_agent(owner.open(record.world))
        assert "${paid}" in [flow.condition for flow in fresh.observe().board.arrows]
