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
from practonaut.client.arguments import one_of
from practonaut.client.replies import Json
from practonaut.client.tools import Reply
from practonaut.client.toolset import Tool
from practonaut.gym.episodes import Episode, EpisodeSettings
from practonaut.gym.rollouts import rollout_tools
from practonaut.worlds.library import FIRST_TEST_SEED

_SCHEMA = {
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
    worlds = [world_of(task, 0, settings.language) for task in settings.task_names]
    secret = secrets.token_hex(16)
    # A task that cannot be opened fails now, before any client connects.
    Episode(settings, 0).session.close()
    about = {
        "name": ", ".join(world.task for world in worlds),
        "description": ", ".join(world.title for world in worlds),
        "version": __version__,
    }
    action = _action_schema(sorted({world.app for world in worlds}), settings.interface)
    app = web.Application()
    for path, answer in {
        "health": {"status": "healthy"},
        "schema": {"action": action} | _SCHEMA,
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


def _action_schema(apps: list[str], interface: str) -> Json:
    """Frameworks show it to a model in place of tools, so it says all that the tools would."""
    names: list[str] = []
    lines = ["One step, as a JSON object. `name` is one of these, and `params` its arguments."]
    for app in apps:
        if len(apps) > 1:
            lines.append(f"In {app}:")
        for tool in rollout_tools(app, interface):
            if tool.name == "act":
                names += tool.schema["properties"]["name"]["enum"]
                lines.append(tool.description)
            else:
                names.append(tool.name)
                lines.append(f"{_signature(tool)}: {tool.description}")
    name = {"type": "string", "enum": list(dict.fromkeys(names))}
    return {
        "type": "object",
        "description": "\n".join(lines),
        "properties": {"name": name, "params": {"type": "object"}},
        "required": ["name"],
    }


def _signature(tool: Tool) -> str:
    required = tool.schema.get("required", ())
    names = (name if name in required else f"{name}?" for name in tool.schema["properties"])
    return f"{tool.name}({', '.join(names)})"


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
        given = options if isinstance(options, dict) else {}
        seed = given.get("seed")
        # A client may choose among the tasks that are served, and open no other folder.
        task = given.get("task") and one_of("task", given["task"], *self._settings.task_names)
        seed = secrets.randbelow(FIRST_TEST_SEED) if seed is None else seed_of(seed)
        self._end()
        self._episode = Episode(self._settings, seed, task)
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
