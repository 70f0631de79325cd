import pytest

from practonaut.client.links import player_link
from practonaut.v1.host_pb2 import PRACTICE
from practonaut.worlds.instances import instance_of
from tests.boards import seat_on
from tests.player.driving import TASK, visit


@pytest.fixture
def join(owner, page):
    """Opens a session in the Player, and gives the agent's seat."""

    def join(task=TASK, **settings):
        seat = seat_on(owner, instance_of(task).world, **{"purpose": PRACTICE} | settings)
        owner.group.ensure("player")
        visit(page, player_link(owner.home, session=seat.id))
        return seat

    return join
