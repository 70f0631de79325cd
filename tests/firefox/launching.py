"""Starts the system's Firefox where it can reach the Player and nothing else."""

import json
import shutil
import socket
import subprocess
import sys
from contextlib import closing, contextmanager

import websocket

from tests.commands import until
from tests.firefox import isolated
from tests.firefox.page import Page

_PREFERENCES = {
    "app.normandy.enabled": False,
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "toolkit.telemetry.enabled": False,
    # As for a person. Under remote control, Firefox would never ask before leaving a page.
    "dom.disable_beforeunload": False,
}


@contextmanager
def firefox_page(home, profile):
    """The Player of `home` must be running. `profile` is an empty folder."""
    firefox = shutil.which("firefox-esr") or shutil.which("firefox")
    assert firefox, "The tests need Firefox: run `scripts/bootstrap dev`."
    settings = (f'user_pref("{key}", {json.dumps(one)});\n' for key, one in _PREFERENCES.items())
    (profile / "user.js").write_text("".join(settings))
    remote = home.socket("firefox")
    sandbox = ["bwrap", "--dev-bind", "/", "/", "--proc", "/proc", "--die-with-parent"]
    relay = [sys.executable, "-P", isolated.__file__, remote, home.socket("player")]
    command = [*sandbox, "--unshare-net", "--unshare-pid", *relay, str(home.port("player"))]
    command += [firefox, "--headless", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, env={"HOME": profile, "PATH": "/usr/bin:/bin"}) as process:
        try:
            with closing(until(lambda: _connected(remote), seconds=120)) as connection:
                yield Page(connection)
        finally:
            process.kill()


def _connected(remote):
    """None until Firefox listens."""
    stream = socket.socket(socket.AF_UNIX)
    try:
        stream.connect(str(remote))
        address = f"ws://127.0.0.1:{isolated.REMOTE_PORT}/session"
        return websocket.create_connection(address, socket=stream, suppress_origin=True)
    except (OSError, websocket.WebSocketException):
        stream.close()
        return None
