"""Finds the processes of a test's own group, and kills them."""

from contextlib import suppress

import psutil

# What a command line holds, and which of those that hold it is meant.
_BELOW_ENGINE = {
    "browser": ("--remote-debugging-pipe", 0),
    "renderer": ("--type=renderer", -1),
}


def family(group):
    """supervisord, and everything below it."""
    top = psutil.Process(int((group.home.runtime / "supervisord.pid").read_text()))
    return [top, *top.children(recursive=True)]


def app_servers(processes):
    """Those that serve the sample app."""
    found = []
    for process in processes:
        with suppress(psutil.Error):
            if process.cmdline()[1:2] == ["server.py"]:
                found.append(process)
    return found


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def kill(victim, group):
    with suppress(psutil.Error, KeyError, IndexError):
        if victim == "supervisord":
            family(group)[0].kill()
        elif victim == "apps":
            _kill_all(app_servers(family(group)))
        elif victim == "web browser":
            _kill_all(_web_browser(group))
        elif victim == "web tabs":
            below = _web_browser(group)[0].children(recursive=True)
            _kill_all([one for one in below if "--type=renderer" in " ".join(one.cmdline())])
        elif victim in _BELOW_ENGINE:
            below = psutil.Process(group.processes()["engine_0"]).children(recursive=True)
            mark, place = _BELOW_ENGINE[victim]
            [one for one in below if mark in " ".join(one.cmdline())][place].kill()
        else:
            psutil.Process(group.processes()[victim]).kill()


def _web_browser(group):
    below = psutil.Process(group.processes()["engine_0"]).children(recursive=True)
    profile = f"--user-data-dir={group.home.runtime}/engine_0_web/profile"
    return [one for one in below if profile in one.cmdline()]


def _kill_all(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(processes, timeout=5)
