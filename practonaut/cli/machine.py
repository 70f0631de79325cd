"""`setup` and `doctor`."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable

import typer

from practonaut.base.errors import PractonautError, Unavailable
from practonaut.cli.options import AsJson
from practonaut.cli.output import say, say_json, warn

commands = typer.Typer()

_GET_A_BROWSER = "Install Chromium or Chrome, or name one in PRACTONAUT_BROWSER."
_GET_A_SEAL = "Agents in a bench run unsealed. Install bubblewrap, and allow it user namespaces."
_GET_ISOLATION = (
    "Their servers run with your files and your network, and agents can reach them. "
    "Install bubblewrap, and allow it user and network namespaces."
)


@commands.command()
def setup() -> None:
    """Install a browser, and bubblewrap, the sandbox that agents and web apps run in."""
    from practonaut.runtime.browser import find_browser

    if os.environ.get("PRACTONAUT_BROWSER") == "none":
        say("PRACTONAUT_BROWSER is none, so no browser is needed.")
    else:
        if not find_browser():
            warn("Downloading a browser…")
            _quietly(sys.executable, "-m", "playwright", "install", "chromium-headless-shell")
        if not _starts(find_browser()):
            _install("chromium-headless-shell", "fonts-liberation")
        if not _starts(find_browser()) and find_browser():
            _as_root(sys.executable, "-m", "playwright", "install-deps", "chromium-headless-shell")
        if not _starts(find_browser()):
            raise Unavailable(f"Could not get a browser that starts. {_GET_A_BROWSER}")
        say(f"Browser: {find_browser()}")
    if not shutil.which("bwrap"):
        _install("bubblewrap")
    say(f"Seal: {shutil.which('bwrap') or _GET_A_SEAL}")


@commands.command()
def doctor(as_json: AsJson = False) -> None:
    """Try each part, and say how to fix what does not work."""
    findings = []
    for name, (trial, needed) in _TRIALS.items():
        try:
            findings.append({"name": name, "ok": True, "needed": needed, "text": trial()})
        except PractonautError as error:
            findings.append({"name": name, "ok": False, "needed": needed, "text": str(error)})
    if as_json:
        say_json(findings)
    else:
        say(*(f"{'ok' if one['ok'] else 'NO'}  {one['name']}: {one['text']}" for one in findings))
    if any(one["needed"] and not one["ok"] for one in findings):
        raise typer.Exit(Unavailable.exit_code)


def _home() -> str:
    from practonaut.runtime.home import Home

    folder = Home.default().folder()
    return f"{folder}, {shutil.disk_usage(folder).free // 2**20:,} MiB free"


def _browser() -> str:
    from practonaut.runtime.browser import HOW_TO_GET_ONE, find_browser

    if not (browser := find_browser()):
        raise Unavailable(f"None, so sessions are model-only. {HOW_TO_GET_ONE}")
    return str(browser)


def _main_job() -> str:
    from practonaut.client.owner import Owner
    from practonaut.client.replies import MODES
    from practonaut.validation.scratch import verdict_after
    from practonaut.worlds.instances import instance_of
    from practonaut.worlds.library import EXAMPLE

    instance = instance_of(EXAMPLE)
    with Owner() as owner:
        if not verdict_after(owner, instance.world, instance.required_oracle().reference).passed:
            raise Unavailable(f"The reference of {EXAMPLE} fails. Install Practonaut again.")
        return f"the reference of {EXAMPLE} passes ({MODES[owner.mode]})"


def _seal() -> str:
    from practonaut.bench.seal import can_seal

    if not can_seal():
        raise Unavailable(_GET_A_SEAL)
    return "bubblewrap works"


def _web_apps() -> str:
    """It installs nothing: `apps check` tries an app."""
    from practonaut.kinds import WEB

    if any(map(WEB.is_exposed, WEB.apps)):
        raise Unavailable(_GET_ISOLATION)
    return f"their servers are isolated. `practonaut apps check` tries one of {', '.join(WEB.apps)}"


# Each trial, and whether Practonaut is of no use without it.
_TRIALS: dict[str, tuple[Callable[[], str], bool]] = {
    "home": (_home, True),
    "browser": (_browser, False),
    "main job": (_main_job, True),
    "seal": (_seal, False),
    "web apps": (_web_apps, False),
}


def _starts(browser: os.PathLike[str] | None) -> bool:
    return browser is not None and _quietly(os.fspath(browser), "--version")


def _install(*packages: str) -> None:
    if shutil.which("apt-get"):
        warn(f"Installing {' and '.join(packages)} from the system's packages…")
        _as_root("apt-get", "update")
        _as_root("env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "--yes", *packages)


def _as_root(*command: str) -> bool:
    """Only where that needs no password."""
    if os.geteuid() == 0:
        return _quietly(*command)
    return bool(shutil.which("sudo")) and _quietly("sudo", "--non-interactive", *command)


def _quietly(*command: str) -> bool:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    return done.returncode == 0
