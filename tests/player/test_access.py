"""Who may call the Player's server."""

import asyncio
import json
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import aiohttp
import pytest

from practonaut.worlds.instances import instance_of
from tests.boards import client_on
from tests.player.driving import TASK


def test_nothing_is_read_or_changed_without_the_token_or_from_elsewhere(owner):
    client = client_on(owner, instance_of(TASK).world)
    owner.group.ensure("player")
    base, token = (
        f"http://127.0.0.1:{owner.home.port('player')}",
        {"Authorization": f"Bearer {owner.home.player_token}"},
    )

    def status(headers):
        try:
            return urlopen(
                Request(f"{base}/api/reset", json.dumps({"session": client.id}).encode(), headers)
            ).status
        except HTTPError as error:
            return error.code

    async def watched(token, **headers):
        async with (
            aiohttp.ClientSession() as http,
            http.ws_connect(f"{base}/watch", headers=headers) as socket,
        ):
            await socket.send_json({"token": token, "session": client.id, "after": 0})
            return (await socket.receive()).type == aiohttp.WSMsgType.TEXT

    refused = [
        {},
        {"Authorization": f"Bearer {client.token}"},
        token | {"Host": "evil.example"},
        token | {"Origin": "http://evil.example"},
    ]
    assert [*map(status, refused), client.observe().revision, status(token)] == [
        401,
        401,
        403,
        403,
        0,
        200,
    ]
    assert (asyncio.run(watched(owner.home.player_token)), asyncio.run(watched("wrong"))) == (
        True,
        False,
    )
    with pytest.raises(aiohttp.WSServerHandshakeError):
        asyncio.run(watched(owner.home.player_token, Origin="http://evil.example"))
