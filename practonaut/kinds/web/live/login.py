"""Logs in to an app, by the actions that its manifest gives."""

from practonaut.base.errors import Refusal
from practonaut.kinds.web.actions import Fill, params_of, read_action
from practonaut.kinds.web.apps.launching import AppFailure
from practonaut.kinds.web.apps.registry import App
from practonaut.kinds.web.apps.server import AppServer
from practonaut.kinds.web.browser.app_page import AppPage

_PAGE_CHARACTERS_QUOTED = 1_000


async def log_in(app: App, server: AppServer, page: AppPage, path: str | None = None) -> None:
    """Ends on `path`, or the manifest's page. Raises `AppFailure` if the login does not work."""
    for number, action in enumerate(app.manifest.login.actions, 1):
        try:
            await page.act(read_action(action.name, action.params))
        except Refusal as refusal:
            cause = f"action {number} of its login ({action.name}) failed: {refusal}"
            raise await _failure(app, server, page, cause) from None
    if await shows_login_form(app, page):
        raise await _failure(app, server, page, "its login form is still shown afterwards.")
    await page.act(read_action("goto", {"path": path or app.manifest.page}))


async def shows_login_form(app: App, page: AppPage) -> bool:
    """Whether the page has every field that the login fills in."""
    actions = (params_of(read_action(one.name, one.params)) for one in app.manifest.login.actions)
    fields = [action.ref for action in actions if isinstance(action, Fill)]
    # One field alone, such as "Name", may as well belong to the app itself.
    return len(fields) > 1 and all([await page.has(field, "fill") for field in fields])


async def _failure(app: App, server: AppServer, page: AppPage, cause: str) -> AppFailure:
    view = await page.view(whole=True)
    shown = f"The page {view.url} shows:\n{view.page[:_PAGE_CHARACTERS_QUOTED]}"
    return server.failure(f"Cannot log in to {app.name}: {cause}\n{shown}")
