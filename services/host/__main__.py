"""Starts the host, and stops a group that was started on demand once it has been idle."""

import asyncio
import gc
import logging
from functools import partial

from practonaut.base.errors import Unavailable
from practonaut.client.group import Group, idle_seconds
from practonaut.runtime import serving
from practonaut.runtime.home import Home
from practonaut.services.host.checker_client import CheckerClient
from practonaut.services.host.engines import Engines
from practonaut.services.host.origins import Origins
from practonaut.services.host.owner_calls import OwnerCalls
from practonaut.services.host.servicer import Servicer
from practonaut.services.host.session_calls import SessionCalls
from practonaut.services.host.sessions import Sessions
from practonaut.services.host.store.queries import Store
from practonaut.services.host.tokens import Tokens
from practonaut.services.host.verdicts import Verdicts
from practonaut.v1.host_pb2_grpc import add_HostServicer_to_server


async def main(home: Home, name: str) -> None:
    patience = idle_seconds()
    store, engines, checker, tokens = (
        Store(home.database),
        Engines(home),
        CheckerClient(home),
        Tokens(home.token),
    )
    sessions = Sessions(store, Origins(store, engines, checker), engines)
    servicer = Servicer(
        tokens,
        SessionCalls(sessions, store, engines, Verdicts(store, checker)),
        OwnerCalls(sessions, store, engines, tokens),
    )
    register = partial(add_HostServicer_to_server, servicer)  # type: ignore[arg-type]
    # What is loaded by now lives for good, and need not slow each collection down.
    gc.freeze()
    async with serving.grpc_server(home, name, "practonaut.v1.Host", register, loopback=True):
        while True:
            await asyncio.sleep(patience / 10)
            try:
                sessions.sweep()
            except Unavailable as error:
                logging.warning("%s", error)
            if servicer.idle_seconds > patience and not sessions.any_on_the_clock():
                await asyncio.to_thread(Group(home).stop_if_unheld)


serving.run(main)
