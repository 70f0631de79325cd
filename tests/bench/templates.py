"""Runs `agent.py` as the agent of a bench."""

import shlex
import sys
from pathlib import Path

from tests.commands import until

AGENT = Path(__file__).with_name("agent.py")
TASK = "--tasks", "excalidraw/connect"


def template(*words):
    return "--agent", shlex.join([sys.executable, str(AGENT), "{mcp_url}", *map(str, words)])


def working_folder(home):
    """That of the one agent that runs, once it has written its address there."""
    urls = until(lambda: [url for url in home.runtime.glob("run-*/work/url") if url.read_text()])
    return urls[0].parent
