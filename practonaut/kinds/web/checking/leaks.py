"""Puts a marker into one session, and looks for it where it must not be."""

import asyncio
import secrets
import string
import time
from collections.abc import Awaitable, Callable, Iterator
from itertools import islice
from math import ceil

import orjson

from practonaut.base.errors import BadInput
from practonaut.kinds.web.apps.findings import Findings, record_findings
from practonaut.kinds.web.apps.registry import App
from practonaut.kinds.web.apps.sandbox import can_isolate
from practonaut.kinds.web.checking import browsing
from practonaut.kinds.web.checking.outcome import Outcome
from practonaut.kinds.web.live.preparing import start_of
from practonaut.kinds.web.live.session import LiveSession
from practonaut.kinds.web.live.starts import StartRows, start_rows
from practonaut.kinds.web.rows.model import SetupRow, Snapshot, table_of

_WORD_LETTERS = 8
_SHORTEST_TEXT = 5
_MOST_SETUPS = 4
_LATE_SAVE_SECONDS = 2.5
_POLL_SECONDS = 0.1


def may_type_into(app: App) -> bool:
    """Whether it is certain that what is typed can reach no real data."""
    return can_isolate() and not app.manifest.allowed_hosts


class LeakTrial:
    """The marker is typed into a form, or else written into a row that a page shows."""

    def __init__(
        self, live: LiveSession, seed: Snapshot, paths: list[str], outcome: Outcome
    ) -> None:
        self._live = live
        self._seed = seed
        self._start = live.rows.start
        self._paths = paths
        self._outcome = outcome
        # A page repeats the word that is searched for, so only the other one is evidence.
        self._search_word = _new_word()
        self._marker = _new_word()
        self._form: str | None = None
        self._marked_start: StartRows | None = None

    async def run(self, open_session: Callable[[], Awaitable[LiveSession]]) -> None:
        app = self._live.app
        is_marked = await self._find_form() or await self._find_row()
        if not is_marked:
            await open_session()
            await self._reset()
            self._outcome.add("note", "unmarked")
            return
        self._judge("sessions_apart", await self._trace_in(await open_session()))
        if self._judge("reset", await self._reset()):
            record_findings(app, Findings(swap_leaks=True, tab_leaks=True))
            return
        swap_leaks = None
        if app.manifest.live_swap:
            await self._mark_again()
            swap_leaks = self._judge("live_swap", await self._reset(live_swap=True))
            if swap_leaks:
                await self._live.restore(self._start, live_swap=False, reuse_tab=False)
        await self._mark_again()
        if trace := await self._reset(reuse_tab=True):
            self._outcome.add("note", "tab_reuse", where=trace)
        else:
            self._outcome.add("ok", "tab_reuse")
        record_findings(app, Findings(swap_leaks=swap_leaks, tab_leaks=bool(trace)))

    @property
    def _text(self) -> str:
        return f"{self._search_word} {self._marker}"

    def _judge(self, topic: str, trace: str | None) -> bool:
        """Returns whether there is a leak."""
        self._outcome.add("problem" if trace else "ok", topic, where=trace)
        return bool(trace)

    async def _find_form(self) -> bool:
        if not may_type_into(self._live.app):
            return False
        page = self._live.page
        for path in browsing.likely_forms_first(self._paths):
            if await browsing.submit_text(page, path, self._text, self._is_saved_at_last):
                self._outcome.add("ok", "stores", path=path)
                if not await self._narrow_paths():
                    return False
                self._form = path
                return True
        if shown := await browsing.pages_with(page, self._paths, self._marker):
            self._outcome.add("note", "unstored", path=shown[0])
        return False

    async def _find_row(self) -> bool:
        await self._live.restore(self._start, live_swap=False, reuse_tab=False)
        shown = ""
        for path in self._paths:
            shown += await browsing.text_of(self._live.page, path)
        for row in islice(self._setups(shown), _MOST_SETUPS):
            try:
                document = await asyncio.to_thread(start_of, self._live.app, [row])
            except BadInput:
                continue
            self._marked_start = start_rows(document)
            await self._live.restore(self._marked_start, live_swap=False, reuse_tab=False)
            if await self._narrow_paths():
                self._outcome.add("ok", "setup")
                return True
        return False

    def _setups(self, shown: str) -> Iterator[SetupRow]:
        """For each column with a text that the pages show, a row that replaces that text."""
        tried = set()
        for row_id, row in self._seed.rows.items():
            table = table_of(row_id)
            for column, value in row.items():
                is_text = isinstance(value, str) and len(value) >= _SHORTEST_TEXT
                is_free = column not in self._seed.table(table).key
                if is_text and is_free and (table, column) not in tried and str(value) in shown:
                    tried.add((table, column))
                    yield SetupRow(table=table, values={column: self._text}, where={column: value})

    async def _narrow_paths(self) -> bool:
        """Keeps the pages that show the marker. If none does, it could not show a leak either."""
        page = self._live.page
        paths = dict.fromkeys([page.url, *self._paths])
        # A page would repeat a marker that is in its own address.
        candidates = [path for path in paths if self._marker not in path.lower()]
        shown = await browsing.pages_with(page, candidates, self._marker)
        self._paths = shown or self._paths
        return bool(shown) or await self._search_finds_marker(self._live)

    async def _mark_again(self) -> None:
        """Then it looks at the marker, which fills the app's caches."""
        if self._form:
            await browsing.submit_text(self._live.page, self._form, self._text, self._is_saved)
        elif self._marked_start:
            await self._live.restore(self._marked_start, live_swap=False, reuse_tab=False)
        await browsing.pages_with(self._live.page, self._paths, self._marker)
        await self._search_finds_marker(self._live)

    async def _is_saved(self) -> bool:
        self._live.expect_save()
        await self._live.hold_still()
        return bool(self._marked_rows())

    async def _is_saved_at_last(self) -> bool:
        """Waits longer than a verdict would, to see whether the app saves after that."""
        began = time.monotonic()
        await self._is_saved()
        before = self._marked_rows()
        deadline = time.monotonic() + _LATE_SAVE_SECONDS
        while self._marked_rows() == before and time.monotonic() < deadline:
            await asyncio.sleep(_POLL_SECONDS)
            await self._live.read()
        if self._marked_rows() != before:
            seconds = time.monotonic() - began
            self._outcome.add("problem", "late_save", seconds=seconds, wait=ceil(2 * seconds))
        return bool(self._marked_rows())

    def _marked_rows(self) -> list[str]:
        rows = (f"{row_id} {row}" for row_id, row in self._live.rows.difference.items())
        return [row for row in rows if self._marker in row.lower()]

    async def _reset(self, *, live_swap: bool = False, reuse_tab: bool = False) -> str | None:
        await self._live.restore(self._start, live_swap=live_swap, reuse_tab=reuse_tab)
        return await self._trace_in(self._live)

    async def _trace_in(self, live: LiveSession) -> str | None:
        """Where this session has the marker, if anywhere."""
        page = live.page
        if shown := await browsing.pages_with(page, self._paths, self._marker):
            return f"the page {shown[0]}"
        if self._marker.encode() in orjson.dumps(await page.saved_state()).lower():
            return "the browser's cookies or storage"
        # Unlike `read`, this takes nothing on trust.
        for row_id, row in (await live.snapshot()).rows.items():
            if self._marker in f"{row_id} {row}".lower():
                return f"the table {table_of(row_id)}"
        return "the results of its search" if await self._search_finds_marker(live) else None

    async def _search_finds_marker(self, live: LiveSession) -> bool:
        found = await browsing.search(live.page, live.app.manifest.page, self._search_word)
        return self._marker in found.lower()


def _new_word() -> str:
    return "".join(secrets.choice(string.ascii_lowercase) for _ in range(_WORD_LETTERS))
