"""Starts the checker."""

import asyncio
from functools import partial

from practonaut.runtime import serving
from practonaut.runtime.home import Home
from practonaut.services.checker.servicer import CheckerServicer
from practonaut.v1.checker_pb2_grpc import add_CheckerServicer_to_server


async def main(home: Home, name: str) -> None:
    register = partial(add_CheckerServicer_to_server, CheckerServicer())  # type: ignore[arg-type]
    async with serving.grpc_server(home, name, "practonaut.v1.Checker", register):
        await asyncio.Future()


serving.run(main)
