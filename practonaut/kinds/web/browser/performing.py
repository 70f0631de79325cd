"""Does each action with the mouse and the keyboard, as a person would."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any

from practonaut.base.errors import Refusal
from practonaut.base.suggestions import did_you_mean
from practonaut.kinds.web import actions
from practonaut.kinds.web.actions import Params, Ref
from practonaut.kinds.web.browser.dialogs import Answer
from practonaut.kinds.web.browser.finding import simplified
from practonaut.kinds.web.browser.pointing import aim, call_on
from practonaut.kinds.web.browser.reading import Control
from practonaut.kinds.web.browser.shortcuts import use_devices
from practonaut.kinds.web.browser.viewing import lines_of, listed
from practonaut.kinds.web.browser.window import POLL_SECONDS, Window, file_of
from practonaut.kinds.web.browser.words import refusal
from practonaut.v1 import input_pb2
from practonaut.v1.input_pb2 import Input
from practonaut.v1.web_pb2 import WebStep

# Libraries begin a drag only after the mouse has moved a little, and follow it step by step.
_DRAG_START_PIXELS = 8
_DRAG_STEPS = 4


class Performer:
    """One action. It notes its targets in `step`, and leaves settling to its caller."""

    def __init__(self, window: Window, step: WebStep) -> None:
        self._window = window
        self._step = step
        self._name = step.action.name
        self._tab = window.tab

    async def perform(self, params: Params) -> None:
        await _METHODS[type(params)](self, params)

    async def click(self, params: actions.Click) -> None:
        control = await self._enabled(params.ref)
        x, y = await aim(self._tab, control)
        click = input_pb2.Click(x=x, y=y, button=params.button, count=params.count)
        await use_devices(self._window, Input(click=click, modifiers=params.modifiers))

    async def fill(self, params: actions.Fill) -> None:
        control = await self._enabled(params.ref)
        if "readonly" in control.states:
            raise refusal("readonly", control=control)
        await self._fill(control, params.text.replace("\r\n", "\n"))

    async def select(self, params: actions.Select) -> None:
        control = await self._enabled(params.ref)
        wanted = [params.option] if isinstance(params.option, str) else params.option
        if control.options is None:
            for text in wanted:
                await self._pick_from_list(control, text)
            return
        if len(wanted) != 1 and "multiple" not in control.states:
            raise refusal("one_option", control=control)
        options = await call_on(self._tab, control, "optionsOf")
        await call_on(
            self._tab, control, "choose", [_option(control, one, options) for one in wanted]
        )

    async def check(self, params: actions.Check) -> None:
        control = await self._enabled(params.ref)
        if ("checked" in control.states) == params.on:
            return
        if not params.on and control.role in ("radio", "menuitemradio"):
            raise refusal("radio_off")
        await self._click(control)

    async def press(self, params: actions.Press) -> None:
        await self._focus(params.ref)
        await use_devices(self._window, Input(key=params.keys))

    async def type(self, params: actions.Type) -> None:
        await self._focus(params.ref)
        await use_devices(self._window, Input(type=params.text))

    async def goto(self, params: actions.Goto) -> None:
        self._window.goto(params.path)

    async def back(self, _: actions.Back) -> None:
        self._require_no_dialog()
        await self._window.go_by(-1)

    async def hover(self, params: actions.Hover) -> None:
        await self._tab.mouse.move(*await aim(self._tab, await self._find(params.ref)))

    async def drag(self, params: actions.Drag) -> None:
        source = await self._find(params.ref)
        finder, destination = await self._window.find(params.to, self._name)
        self._step.destination.CopyFrom(await finder.target_of(destination))
        end = await aim(self._tab, destination)
        x, y = await aim(self._tab, source)
        mouse = self._tab.mouse
        await mouse.move(x, y)
        await mouse.down()
        try:
            await mouse.move(x + _DRAG_START_PIXELS, y)
            end = await aim(self._tab, destination)
        except Refusal:
            # What is dragged now covers the place, or the page has put a copy there.
            pass
        await mouse.move(*end, steps=_DRAG_STEPS)
        await mouse.up()

    async def scroll(self, params: actions.Scroll) -> None:
        if params.ref is None:
            await self._tab.call("scrollToEnd")
        else:
            await call_on(self._tab, await self._find(params.ref), "aim", True)

    async def upload(self, params: actions.Upload) -> None:
        file = file_of(params.name, params.content)
        window = self._window
        dialog = window.dialog
        if dialog and (chooser := dialog.owner.file_dialog):
            window.dismiss_dialog()
            await window.give_file(dialog.owner, chooser, file)
            return
        self._require_no_dialog()
        if params.ref is None:
            raise refusal("no_file_field")
        control = await self._enabled(params.ref)
        if control.role == "file":
            await call_on(self._tab, control, "giveFile", file)
            return
        await self._click(control)
        await self._tab.settle("read", "settled")
        if chooser := self._tab.file_dialog:
            await window.give_file(self._tab, chooser, file)
        elif not await call_on(self._tab, control, "dropFile", file):
            window.notices.add("file_not_taken", control=control)

    async def dialog(self, params: actions.Dialog) -> None:
        dialog = self._window.dialog
        if dialog is None:
            raise refusal("no_dialog")
        text = dialog.suggestion if params.text is None else params.text
        values = [] if dialog.kind == "file" else [text]
        await self._window.answer_dialog(dialog, Answer(params.accept, values))

    async def tab(self, params: actions.Tab) -> None:
        self._require_no_dialog()
        self._window.switch_tab(params.number, close=params.close)

    async def wait(self, params: actions.Wait) -> None:
        window = self._window
        deadline = time.monotonic() + params.seconds
        before = lines_of(await window.read("changed"), window.origin)
        while time.monotonic() < deadline:
            await asyncio.sleep(POLL_SECONDS)
            if lines_of(await window.read("changed"), window.origin) != before:
                return

    def _require_no_dialog(self) -> None:
        if self._window.dialog:
            raise refusal("dialog_open")

    async def _find(self, ref: Ref) -> Control:
        try:
            finder, control = await self._window.find(ref, self._name)
        except Refusal:
            self._require_no_dialog()
            raise
        self._tab = finder.reading.tab
        self._step.target.CopyFrom(await finder.target_of(control))
        return control

    async def _enabled(self, ref: Ref) -> Control:
        control = await self._find(ref)
        if "disabled" in control.states:
            raise refusal("disabled", control=control)
        return control

    async def _click(self, control: Control) -> None:
        await self._tab.mouse.click(*await aim(self._tab, control))

    async def _focus(self, ref: Ref | None) -> None:
        if ref is not None:
            control = await self._enabled(ref)
            await call_on(self._tab, control, "focus")

    async def _fill(self, control: Control, text: str) -> None:
        keyboard = self._tab.keyboard
        kind = await call_on(self._tab, control, "prepareFill", text)
        if kind == "nothing":
            return
        if kind != "field":
            await self._empty_editor(control)
        elif not text:
            await keyboard.press("Backspace")
        # A rich-text editor makes a paragraph for Enter, where a code editor would indent.
        for number, line in enumerate(text.split("\n") if kind == "editor" else [text]):
            if number:
                await keyboard.press("Enter")
            if line:
                await keyboard.insert(line)
            if kind == "editor":
                await self._tab.call("nextFrame")

    async def _empty_editor(self, control: Control) -> None:
        """An editor keeps its own record of the selection, and needs a frame to catch up."""
        await self._click(control)
        await self._tab.call("nextFrame")
        for keys in ("Control+a", "Backspace") if control.value else ():
            await self._tab.keyboard.press(keys)
            await self._tab.call("nextFrame")

    async def _pick_from_list(self, control: Control, text: str) -> None:
        """From a list that the page draws itself, and may fill only as one types."""
        if control.role == "combobox" and "expanded" not in control.states:
            await self._click(control)
        options = await self._options_shown()
        if control.editable and not any(
            simplified(one.name) == simplified(text) for one in options
        ):
            await self._fill(control, text)
            options = await self._options_shown()
        names = [option.name for option in options]
        try:
            name = _option(control, text, names)
        except Refusal:
            if control.editable:
                await self._fill(control, control.value)
            await self._tab.keyboard.press("Escape")
            raise
        await self._click(options[names.index(name)])

    async def _options_shown(self) -> list[Control]:
        reading = await self._window.read("settled")
        return [one for one in reading.controls if one.role in ("option", "treeitem", "menuitem")]


def _option(control: Control, text: str, options: list[str]) -> str:
    """The option that a text means."""
    similar = {one for one in options if simplified(one) == simplified(text)}
    if text in options:
        return text
    if len(similar) == 1:
        return similar.pop()
    hint = did_you_mean(text, options)
    raise refusal(
        "no_such_option", control=control, option=text, hint=hint, options=listed(options)
    )


_METHODS: dict[type[Params], Callable[[Performer, Any], Awaitable[None]]] = {
    actions.Click: Performer.click,
    actions.Fill: Performer.fill,
    actions.Select: Performer.select,
    actions.Check: Performer.check,
    actions.Press: Performer.press,
    actions.Type: Performer.type,
    actions.Goto: Performer.goto,
    actions.Back: Performer.back,
    actions.Hover: Performer.hover,
    actions.Drag: Performer.drag,
    actions.Scroll: Performer.scroll,
    actions.Upload: Performer.upload,
    actions.Dialog: Performer.dialog,
    actions.Tab: Performer.tab,
    actions.Wait: Performer.wait,
}
