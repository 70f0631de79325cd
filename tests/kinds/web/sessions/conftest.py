import pytest

from practonaut.v1.host_pb2 import RECORDING, Settings
from tests.kinds.web.notes_app import COMMENT_ON_GROCERIES, quick_notes_app, world_on


@pytest.fixture
def agent_on(owner):
    """Opens a session, or forks one, until the test ends. By default, the task is to comment."""
    opened = []

    def open_session(world=None, *, fork=None, revision=None, **settings):
        if fork:
            info = owner.fork(fork.id, revision)
        else:
            world = world or world_on(quick_notes_app(), COMMENT_ON_GROCERIES)
            if not world.row_goal:
                settings["purpose"] = RECORDING
            info = owner.open(world, Settings(**settings))
        opened.append(info.id)
        return owner.as_agent(info)

    yield open_session
    for id in opened:
        owner.delete(id)
