"""Starts the Player."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from aiohttp import web

from practonaut.runtime import serving
from practonaut.runtime.home import Home
from practonaut.services.player.site import site_for

# Each page that shows a web session keeps a call waiting for its next picture.
_THREADS = 64


async def main(home: Home, name: str) -> None:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))
    runner = web.AppRunner(site_for(home), access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    for listener in serving.http_listeners(home, name):
        await web.SockSite(runner, listener).start()
    await asyncio.Future()


serving.run(main)
