"""Starts one engine. It ends when it cannot go on, and supervisor starts it again."""

import asyncio
from contextlib import aclosing
from functools import partial

from practonaut.base.errors import Unavailable
from practonaut.kinds import APPS
from practonaut.runtime import serving
from practonaut.runtime.browser import HOW_TO_GET_ONE, find_browser
from practonaut.runtime.home import Home
from practonaut.services.engine.kinds.contract import Engine
from practonaut.services.engine.servicer import Servicer
from practonaut.v1.engine_pb2_grpc import add_EngineServicer_to_server


async def main(home: Home, name: str) -> None:
    # The last client that asked for an engine has written which browser to use, and for which app.
    if not (executable := _chosen(home, "browser") or find_browser()):
        raise Unavailable(f"There is no browser. {HOW_TO_GET_ONE}")
    engine = Engine(home, name, str(executable), broken=asyncio.Event())
    async with aclosing(Servicer(engine)) as servicer:
        await servicer.warm_up(_chosen(home, "app") or APPS[0])
        register = partial(add_EngineServicer_to_server, servicer)  # type: ignore[arg-type]
        async with serving.grpc_server(home, name, "practonaut.v1.Engine", register):
            await engine.broken.wait()
    raise SystemExit("The browser ended or froze.")


def _chosen(home: Home, what: str) -> str:
    file = home.runtime / what
    return file.read_text() if file.exists() else ""


serving.run(main)
