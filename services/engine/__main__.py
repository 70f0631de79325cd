"""Starts one engine. It ends when its browser does, and supervisor starts it again."""

from functools import partial

from practonaut.base.errors import Unavailable
from practonaut.kinds import APPS
from practonaut.runtime import serving
from practonaut.runtime.browser import HOW_TO_GET_ONE, find_browser
from practonaut.runtime.home import Home
from practonaut.services.engine.chromium import chromium
from practonaut.services.engine.pages import Pages
from practonaut.services.engine.servicer import Servicer
from practonaut.v1.engine_pb2_grpc import add_EngineServicer_to_server


async def main(home: Home, name: str) -> None:
    # The last client that asked for an engine has written which browser to use.
    chosen = home.runtime / "browser"
    if not (executable := chosen.read_text() if chosen.exists() else find_browser()):
        raise Unavailable(f"There is no browser. {HOW_TO_GET_ONE}")
    async with chromium(str(executable), scratch=home.runtime / name) as browser:
        pages = Pages(browser)
        await pages.serve()
        servicer = Servicer(pages)
        # So that the first job on the default app does not wait for it to load.
        await servicer.hidden_tab(APPS[0])
        register = partial(add_EngineServicer_to_server, servicer)  # type: ignore[arg-type]
        async with serving.grpc_server(home, name, "practonaut.v1.Engine", register):
            await pages.broken.wait()
    raise SystemExit("The browser ended or froze.")


serving.run(main)
