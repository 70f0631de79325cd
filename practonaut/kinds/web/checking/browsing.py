"""Uses an app that it knows nothing about: follows links, fills in forms, and searches."""

import re
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

from practonaut.base.errors import Refusal
from practonaut.kinds.web.actions import read_action
from practonaut.kinds.web.browser.app_page import AppPage
from practonaut.kinds.web.browser.reading import Control

_MOST_PAGES = 30
_MOST_FIELDS = 6
_SEARCH_SECONDS = 0.6
# A link with such a word may change something, or end the login.
_UNSAFE = re.compile(r"log.?(out|off)|sign.?out|abmelden|delete|remove|löschen|destroy", re.I)
_SEARCH = re.compile(r"search|filter|such", re.I)
_SAVE = re.compile(r"\b(save|submit|post|send|confirm|done|speichern)\b", re.I)
_NEW = re.compile(r"\b(new|add|create|neu|anlegen)", re.I)
_FORMATTED = re.compile(r"\b(type|url|e-?mail|date|slug|phone)\b", re.I)
_SECRET = re.compile(r"passw", re.I)


async def explore(page: AppPage, first: str) -> list[str]:
    """Opens the first page and some that it leads to, and returns the paths of those that open.

    Of paths that differ only in their numbers or their query, it takes one.
    """
    waiting = {_pattern(first): first}
    tried: set[str] = set()
    opened: list[str] = []
    while waiting and len(tried) < _MOST_PAGES:
        pattern = likely_forms_first(waiting)[0]
        path = waiting.pop(pattern)
        tried.add(pattern)
        if not await _act(page, "goto", path=path):
            continue
        opened.append(path)
        for control in await page.controls():
            is_safe = control.href and not _UNSAFE.search(f"{control.name} {control.href}")
            if is_safe and _pattern(control.href) not in tried:
                waiting.setdefault(_pattern(control.href), control.href)
    return opened


async def pages_with(page: AppPage, paths: Iterable[str], text: str) -> list[str]:
    """Those of the paths whose page shows the text."""
    return [path for path in paths if text in (await text_of(page, path)).lower()]


async def text_of(page: AppPage, path: str) -> str:
    return await _text(page) if await _act(page, "goto", path=path) else ""


async def submit_text(
    page: AppPage, path: str, text: str, is_saved: Callable[[], Awaitable[bool]]
) -> bool:
    """Types the text into the page's fields, and tries the usual ways to save it."""
    if not await _act(page, "goto", path=path):
        return False
    controls = await page.controls()
    if not _fields(controls) and (openers := _buttons(controls, _NEW)):
        await _act(page, "click", ref=openers[0].ref)
        controls = await page.controls()
    fields = _fields(controls)
    if not fields or any(_SECRET.search(field.name) for field in fields):
        return False
    for field in fields[:_MOST_FIELDS]:
        await _act(page, "fill", ref=field.ref, text=text)
    first = controls.index(fields[0])
    # The nearest after the fields, or else the nearest before them.
    nearby = [*controls[first:], *reversed(controls[:first])]
    buttons = _buttons(nearby, _SAVE) or _buttons(nearby, _NEW)
    if buttons and await _act(page, "click", ref=buttons[0].ref) and await is_saved():
        return True
    await _act(page, "press", keys="Enter", ref=fields[0].ref)
    return await is_saved()


def likely_forms_first(paths: Iterable[str]) -> list[str]:
    return sorted(paths, key=lambda path: not _NEW.search(path))


async def search(page: AppPage, path: str, word: str) -> str:
    """What the page's search field finds, while typing and after Enter. Nothing if it has none."""
    await _act(page, "goto", path=path)
    for control in await page.controls():
        is_named_so = control.role in ("textbox", "combobox") and _SEARCH.search(control.name)
        if control.role == "searchbox" or is_named_so:
            await _act(page, "fill", ref=control.ref, text=word)
            # Many such fields wait for the typing to stop.
            await _act(page, "wait", seconds=_SEARCH_SECONDS)
            suggested = await _text(page)
            await _act(page, "press", keys="Enter", ref=control.ref)
            return suggested + await _text(page)
    return ""


async def _text(page: AppPage) -> str:
    return (await page.view(whole=True)).page


def _fields(controls: Iterable[Control]) -> list[Control]:
    """Those that should take any text."""
    boxes = [one for one in controls if one.role == "textbox" and not _SEARCH.search(one.name)]
    return [box for box in boxes if not _FORMATTED.search(box.name)]


def _buttons(controls: Iterable[Control], named: re.Pattern[str]) -> list[Control]:
    return [one for one in controls if one.role == "button" and named.search(one.name)]


async def _act(page: AppPage, name: str, **params: object) -> bool:
    """Whether the page took the action. A dialog that it opens is accepted."""
    try:
        await page.act(read_action(name, params))
    except Refusal:
        return False
    with suppress(Refusal):
        await page.act(read_action("dialog", {}))
    return True


def _pattern(path: str) -> str:
    """A fragment counts only if the app routes by it."""
    return re.sub(r"\d+|\?[^#]*|#(?![/!]).*", "", path)
