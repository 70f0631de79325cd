"""Logs in to an app, by the actions that its manifest gives."""

import json
import re

from practonaut.base.errors import Refusal
from practonaut.kinds.web.actions import Click, Fill, Goto, params_of, read_action
from practonaut.kinds.web.apps.launching import AppFailure
from practonaut.kinds.web.apps.registry import App
from practonaut.kinds.web.apps.server import AppServer
from practonaut.kinds.web.browser.app_page import AppPage
from practonaut.kinds.web.live.folders import Folder
from practonaut.v1.web_pb2 import WebStep

# In a frozen seed's notes.
_SIGNS = "signs_of_login"
_PAGE_CHARACTERS_QUOTED = 1_000
# One more page load would slow scripted runs down, and they leave a login no time to expire unseen.
BRIEF_RUN_SECONDS = 3
_LOGGING_OUT = re.compile(r"\b((log|sign)[ _-]?(out|off)|abmelden|ausloggen)\b", re.IGNORECASE)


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
    actions = [params_of(read_action(one.name, one.params)) for one in app.manifest.login.actions]
    fields = [action.ref for action in actions if isinstance(action, Fill)]
    if not fields or not all([await page.has(field, "fill") for field in fields]):
        return False
    if len(fields) > 1:
        return True
    # One field alone, such as "Name", may as well belong to the app itself.
    has_password = any(one.editable and not one.is_plain_field for one in await page.controls())
    last = actions[-1]
    return has_password and (not isinstance(last, Click) or await page.has(last.ref, "click"))


async def controls_on(page: AppPage) -> set[str]:
    return {f"{control.role} {control.name}" for control in await page.controls()}


def note_signs_of_login(seed: Folder, before: set[str], after: set[str]) -> None:
    """Given the controls of the first page, keeps those that tell a stranger from a user."""
    seed.write_note(_SIGNS, json.dumps([sorted(before - after), sorted(after - before)]))


async def is_logged_out(app: App, page: AppPage) -> bool:
    """For the first page of a session."""
    if signs := Folder(app.frozen).note(_SIGNS):
        of_stranger, of_user = map(set, json.loads(signs))
        shown = await controls_on(page)
        # A task's setup may have renamed all of a user's controls, so their absence is not enough.
        looks_strange = shown & of_stranger if of_stranger else of_user
        if looks_strange and not shown & of_user:
            return True
    return await shows_login_form(app, page)


def may_log_out(step: WebStep) -> bool:
    """Going by the name of its element, and by its addresses."""
    params = params_of(step.action) if step.HasField("action") else None
    texts = step.target.name, step.url, params.path if isinstance(params, Goto) else ""
    return any(map(_LOGGING_OUT.search, texts))


async def has_lost_login(app: App, page: AppPage, seconds_open: float) -> bool:
    """For a session that is over, since it goes back to the first page."""
    if not app.manifest.login.actions:
        return False
    if seconds_open < BRIEF_RUN_SECONDS and not await is_logged_out(app, page):
        return False
    try:
        page.window.dismiss_dialog()
        await page.act(read_action("goto", {"path": app.manifest.page}))
    except Refusal:
        return False
    # A dialog hides the page's own controls.
    return not page.window.dialog and await is_logged_out(app, page)


async def _failure(app: App, server: AppServer, page: AppPage, cause: str) -> AppFailure:
    view = await page.view(whole=True)
    shown = f"The page {view.url} shows:\n{view.page[:_PAGE_CHARACTERS_QUOTED]}"
    return server.failure(f"Cannot log in to {app.name}: {cause}\n{shown}")
