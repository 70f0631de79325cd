"""Serves episodes in OpenEnv's wire format: one WebSocket for each client."""

import asyncio
import secrets
import socket
from base64 import b64encode
from collections.abc import Callable
from typing import Any

import orjson
from aiohttp import WSMsgType, web

from practonaut import __version__
from practonaut.api.sessions import seed_of, world_of
from practonaut.base.errors import BadInput, PractonautError, Unavailable
from practonaut.client.replies import Json
from practonaut.client.tools import Reply
from practonaut.gym.episodes import Episode, EpisodeSettings
from practonaut.worlds.library import FIRST_TEST_SEED

_ACTION = {"name": {"type": "string"}, "params": {"type": "object"}}
_SCHEMA = {
    "action": {"type": "object", "properties": _ACTION, "required": ["name"]},
    "observation": {
        "type": "object",
        "description": "What `observe` gives, and the last `result`.",
    },
    "state": {
        "type": "object",
        "properties": {"episode_id": {"type": "string"}, "step_count": {"type": "integer"}},
    },
}


def serve(settings: EpisodeSettings, port: int, on_ready: Callable[[str], None]) -> None:
    """Until interrupted. OpenEnv's client sends no token, so the address holds one."""
    world = world_of(settings.task, 0, settings.language)
    secret = secrets.token_hex(16)
    # A task that cannot be opened fails now, before any client connects.
    Episode(settings, 0).session.close()
    about = {"name": world.task, "description": world.title, "version": __version__}
    app = web.Application()
    for path, answer in {
        "health": {"status": "healthy"},
        "schema": _SCHEMA,
        "metadata": about,
    }.items():
        app.router.add_get(f"/{secret}/{path}", _constant(answer))

    async def client(request: web.Request) -> web.WebSocketResponse:
        return await _Client(settings).talk(request)

    app.router.add_get(f"/{secret}/ws", client)
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise Unavailable(f"Cannot listen on port {port}: {error.strerror}.") from error
    on_ready(f"http://127.0.0.1:{listener.getsockname()[1]}/{secret}")
    web.run_app(app, sock=listener, print=None, shutdown_timeout=1)


def _constant(answer: object) -> Callable[[web.Request], Any]:
    async def handler(request: web.Request) -> web.Response:
        return web.json_response(answer)

    return handler


class _Client:
    """One client's WebSocket, and its current episode."""

    def __init__(self, settings: EpisodeSettings) -> None:
        self._settings = settings
        self._episode: Episode | None = None

    async def talk(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        try:
            async for message in socket:
                answer = (
                    await asyncio.to_thread(self._answer, message.data)
                    if message.type == WSMsgType.TEXT
                    else None
                )
                if answer is None:
                    break
                await socket.send_json(answer)
        finally:
            await asyncio.shield(asyncio.to_thread(self._end))
        return socket

    def _answer(self, text: str) -> Json | None:
        try:
            match orjson.loads(text):
                case {"type": "close"}:
                    return None
                case {"type": "reset", **rest}:
                    return self._reset(rest.get("data"))
                case {"type": "step", "data": action} if self._episode:
                    return _observation(self._episode, *self._episode.step(action))
                case {"type": "state"}:
                    episode = self._episode
                    state = {
                        "episode_id": episode and episode.session.id,
                        "step_count": episode.steps if episode else 0,
                    }
                    return {"type": "state", "data": state}
            raise BadInput('Send "reset", then "step" with data, "state" or "close".')
        except orjson.JSONDecodeError as error:
            return {"type": "error", "data": {"message": str(error), "code": "INVALID_JSON"}}
        except PractonautError as error:
            code = "VALIDATION_ERROR" if isinstance(error, BadInput) else "EXECUTION_ERROR"
            return {"type": "error", "data": {"message": str(error), "code": code}}

    def _reset(self, options: object) -> Json:
        seed = options.get("seed") if isinstance(options, dict) else None
        seed = secrets.randbelow(FIRST_TEST_SEED) if seed is None else seed_of(seed)
        self._end()
        self._episode = Episode(self._settings, seed)
        is_on_screen = self._settings.interface == "pixels"
        return _observation(
            self._episode,
            self._episode.session.call("screenshot") if is_on_screen else Reply({}),
            None,
        )

    def _end(self) -> None:
        if self._episode:
            self._episode.session.close()
        self._episode = None


def _observation(episode: Episode, reply: Reply, reward: float | None) -> Json:
    observation = episode.observation | {"result": reply.data}
    if reply.picture:
        observation["png"] = b64encode(reply.picture.data).decode()
    return {
        "type": "observation",
        "data": {"observation": observation, "reward": reward, "done": episode.done},
    }
