"""What a Python program sees when the real app does not answer."""

import asyncio
import shutil

import pytest

import practonaut
from practonaut.base.errors import Unavailable
from practonaut.client.group import Group
from practonaut.gym.episodes import Episode, EpisodeSettings

TASK = "excalidraw/connect"
# The host needs the real app to open a task that it has not seen yet.
UNSEEN_TASK = "excalidraw/recolor"
CONNECT = {"name": "connect", "params": {"from": "Request", "to": "Approve"}}


def break_the_browser(home):
    """The engines stop, and any new one gets a browser that exits at once."""
    Group(home).scale(0)
    (home.runtime / "browser").write_text(shutil.which("false"))


def test_an_outage_is_a_refusal_with_its_code_and_no_episode_pays_for_it(own_home):
    session = practonaut.open_session(TASK, budget={"actions": 5})
    episode = Episode(EpisodeSettings(TASK), seed=0)
    break_the_browser(own_home)

    async def open_unseen_task():
        await practonaut.open_async_session(UNSEEN_TASK)

    for call in (
        lambda: session.act(**CONNECT),
        lambda: practonaut.open_session(UNSEEN_TASK),
        lambda: asyncio.run(practonaut.AsyncSession(session).act(**CONNECT)),
        lambda: asyncio.run(open_unseen_task()),
    ):
        with pytest.raises(practonaut.Refusal, match="did not answer") as raised:
            call()
        assert raised.value.code == "engine_unavailable"
    assert session.call("act", CONNECT).is_outage
    assert session.observe().budget.actions == 5
    with pytest.raises(Unavailable, match="did not answer"):
        episode.step(CONNECT)
