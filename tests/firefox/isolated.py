"""Runs Firefox in a network that has only loopback, with one way in and one way out.

In: a Unix socket to Firefox's remote port. Out: the Player's port, to the Player's Unix socket.
"""

import asyncio
import sys
from contextlib import suppress
from functools import partial

# Nothing else listens in this network.
REMOTE_PORT = 9222


async def main(remote_socket, player_socket, player_port, *firefox):
    to_firefox = partial(asyncio.open_connection, "127.0.0.1", REMOTE_PORT)
    to_player = partial(asyncio.open_unix_connection, player_socket)
    await asyncio.start_unix_server(partial(_pass_on, to_firefox), remote_socket)
    await asyncio.start_server(partial(_pass_on, to_player), "127.0.0.1", int(player_port))
    process = await asyncio.create_subprocess_exec(
        *firefox, f"--remote-debugging-port={REMOTE_PORT}"
    )
    await process.wait()


async def _pass_on(connect, reader, writer):
    with suppress(OSError):
        far_reader, far_writer = await connect()
        await asyncio.gather(_copy(reader, far_writer), _copy(far_reader, writer))
    writer.close()


async def _copy(reader, writer):
    try:
        while data := await reader.read(2**16):
            writer.write(data)
            await writer.drain()
    finally:
        writer.close()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
