"""Starts the Player."""

import asyncio

from aiohttp import web

from practonaut.runtime import serving
from practonaut.runtime.home import Home
from practonaut.services.player.site import site_for


async def main(home: Home, name: str) -> None:
    runner = web.AppRunner(site_for(home), access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    for listener in serving.http_listeners(home, name):
        await web.SockSite(runner, listener).start()
    await asyncio.Future()


serving.run(main)
