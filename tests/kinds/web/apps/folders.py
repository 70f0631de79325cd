"""Writes small apps for the tests, and serves them."""

import asyncio
from contextlib import asynccontextmanager
from textwrap import dedent

from practonaut.kinds.web.apps.installing import install, seed
from practonaut.kinds.web.apps.registry import read_app
from practonaut.kinds.web.apps.server import AppServer

FILES_STORE = '\n[[stores]]\nfiles = "."\n'
# It answers each connection with its other arguments. It starts sooner than http.server.
ECHO_SERVER = """
import socket, sys
with socket.create_server(("127.0.0.1", int(sys.argv[1]))) as server:
    while True:
        with server.accept()[0] as client:
            if client.recv(1000):
                client.sendall(" ".join(sys.argv[2:]).encode())
"""
ECHO = 'start = "{python} -IS echo.py {port}"\n'


def app_in(folder, manifest, **files):
    """An app named "sample". Each of `files` is a Python script."""
    folder.mkdir(parents=True, exist_ok=True)
    stores = "" if "[[stores]]" in manifest else FILES_STORE
    (folder / "app.toml").write_text(f'name = "sample"\n{dedent(manifest)}{stores}')
    for name, text in {"echo": ECHO_SERVER, **files}.items():
        (folder / f"{name}.py").write_text(dedent(text))
    return read_app(folder)


@asynccontextmanager
async def served(app, state):
    await install(app)
    await seed(app, state)
    server = await AppServer.start(app, state)
    try:
        yield server
    finally:
        await server.kill()


def on_server(app, state, use=None):
    """What `use` returns when it is given the app's running server."""

    async def run():
        async with served(app, state) as server:
            return use and await use(server)

    return asyncio.run(run())


async def fetch(socket, path="/", accept="*/*"):
    reader, writer = await asyncio.open_unix_connection(socket)
    writer.write(f"GET {path} HTTP/1.0\r\nAccept: {accept}\r\n\r\n".encode())
    reply = await reader.read()
    writer.close()
    return reply.decode()
