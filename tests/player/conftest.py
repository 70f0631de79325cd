import pytest

from practonaut.client.group import Group
from practonaut.client.links import player_link
from practonaut.runtime.home import Home
from practonaut.v1.host_pb2 import PRACTICE
from practonaut.worlds.instances import instance_of
from tests.boards import client_on
from tests.firefox import launching
from tests.player.driving import TASK, visit


@pytest.fixture
def firefox_page(tmp_path_factory):
    """A page of Firefox, which reaches only the current home's Player. A script's error fails."""
    Group(Home.default()).ensure("player")
    with launching.firefox_page(Home.default(), tmp_path_factory.mktemp("firefox")) as page:
        page.set_viewport_size({"width": 1400, "height": 850})
        yield page
    assert page.faults == []


@pytest.fixture(params=["page", "firefox_page"], ids=["chromium", "firefox"])
def any_page(request):
    """Runs a test in each browser, so with Firefox's few methods. Name `own_home` before it."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def join(owner, request):
    """Opens a session in the test's page, and gives the agent's client."""
    page = request.getfixturevalue("any_page" if "any_page" in request.fixturenames else "page")

    def join(task=TASK, **settings):
        client = client_on(owner, instance_of(task).world, **{"purpose": PRACTICE} | settings)
        owner.group.ensure("player")
        visit(page, player_link(owner.home, session=client.id))
        return client

    return join
