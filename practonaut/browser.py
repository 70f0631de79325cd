"""Finds the browser that the real apps run in."""

import os
import shutil
from pathlib import Path

HOW_TO_GET_ONE = "Run `practonaut setup` to get one."


def find_browser() -> Path | None:
    named = os.environ.get("PRACTONAUT_BROWSER")
    found = None if named == "none" else shutil.which(named or "chromium-headless-shell")
    return Path(found) if found else None
