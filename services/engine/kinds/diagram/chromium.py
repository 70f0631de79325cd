"""Launches a browser that reaches no network, and leaves nothing behind."""

import logging
import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import psutil
from playwright.async_api import Browser, Error, Playwright, async_playwright

from practonaut.base.errors import Unavailable

_ARGUMENTS = (
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    # Text then measures the same on every machine.
    "--font-render-hinting=none",
    "--disable-gpu",
    # By default V8 lets garbage pile up to several times what is in use.
    "--js-flags=--max-semi-space-size=4 --heap-growing-percent=30",
    # Each saves a process. Playwright asks for the second feature, and this replaces its list.
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2,CDPScreenshotNewSurface",
)


@asynccontextmanager
async def chromium(executable: str, scratch: Path) -> AsyncIterator[Browser]:
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(exist_ok=True)
    os.environ["TMPDIR"] = str(scratch)
    try:
        yield await _launch(await async_playwright().start(), executable)
    finally:
        # The browser holds nothing worth a graceful end, and a frozen one would never exit.
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                child.kill()
        shutil.rmtree(scratch, ignore_errors=True)


async def _launch(playwright: Playwright, executable: str) -> Browser:
    # Chromium's sandbox needs a user other than root, and a kernel that lets it make namespaces.
    # Root tries twice too, since a browser may crash as it starts.
    for sandbox in (os.geteuid() != 0, False):
        try:
            return await playwright.chromium.launch(
                executable_path=executable, args=_ARGUMENTS, chromium_sandbox=sandbox
            )
        except Error as error:
            logging.warning("The browser did not start: %s", error.message)
            cause = error.message.partition("\n")[0]
    raise Unavailable(f"The browser {executable} does not start: {cause}. Run `practonaut setup`.")
