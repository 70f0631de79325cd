"""The browser that the real apps run in. This module finds it, and the others drive it."""

import os
import shutil
from pathlib import Path

from practonaut.base.errors import Unavailable
from practonaut.base.files import expanded

HOW_TO_GET_ONE = "Run `practonaut setup` to get one."

_SHELLS = ("chromium-headless-shell", "chrome-headless-shell")
_FULL_BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
)
_PLAYWRIGHT_FOLDERS = ("~/.cache/ms-playwright", "~/Library/Caches/ms-playwright")


def find_browser() -> Path | None:
    """The one that PRACTONAUT_BROWSER names, or an installed one, a headless shell first."""
    named = os.environ.get("PRACTONAUT_BROWSER")
    if named == "none":
        return None
    for candidate in [named] if named else [*_SHELLS, *_downloaded(), *_FULL_BROWSERS]:
        if found := shutil.which(candidate):
            return Path(found).absolute()
    if named:
        raise Unavailable(f'PRACTONAUT_BROWSER names "{named}", which is not a program.')
    return None


def _downloaded() -> list[str]:
    chosen = os.environ.get("PLAYWRIGHT_BROWSERS_PATH")
    folders = [expanded(folder) for folder in ([chosen] if chosen else _PLAYWRIGHT_FOLDERS)]
    shells = (
        str(shell)
        for folder in folders
        for shell in folder.glob("chromium_headless_shell-*/*/*headless?shell")
    )
    return sorted(shells, reverse=True)
