"""Which tasks a command works on."""

from practonaut.cli.output import warn
from practonaut.worlds.library import select


def runnable(wanted: str) -> list[str]:
    """With no browser, "all" leaves out the apps that need one, and says so."""
    from practonaut.kinds import APPS, kind_of
    from practonaut.runtime.browser import HOW_TO_GET_ONE, find_browser

    names = select(wanted)
    if wanted != "all" or find_browser():
        return names
    unable = [app for app in APPS if kind_of(app).facts(app).needs_browser]
    warn(f"Leaving out {', '.join(unable)}, which needs a browser. {HOW_TO_GET_ONE}")
    return [name for name in names if name.partition("/")[0] not in unable]
