"""Starts the host, and stops a group that was started on demand once it has been idle."""

import asyncio
import gc
import logging

from practonaut.base.errors import Unavailable
from practonaut.client.group import Group, idle_seconds
from practonaut.runtime import serving
from practonaut.runtime.home import Home
from practonaut.services.host.host import Host
from practonaut.services.host.servicer import Servicer

_CHECKS_PER_IDLE_LIMIT = 10


async def main(home: Home, name: str) -> None:
    idle_limit = idle_seconds()
    host = Host(home)
    servicer = Servicer(host)
    # What is loaded by now lives for good, and need not slow each collection down.
    gc.freeze()
    async with serving.grpc_server(
        home, name, "practonaut.v1.Host", servicer.register, loopback=True
    ):
        while True:
            await asyncio.sleep(idle_limit / _CHECKS_PER_IDLE_LIMIT)
            try:
                await host.sessions.delete_abandoned()
            except Unavailable as error:
                logging.warning("%s", error)
            if servicer.idle_seconds > idle_limit and not host.sessions.any_bench_running():
                await asyncio.to_thread(Group(home).stop_if_unheld)


serving.run(main)
