"""Says which action does the same as a mouse or keyboard input, so that it can be done again."""

import orjson

from practonaut.kinds.web.actions import TEXT_CHARACTERS
from practonaut.kinds.web.browser import pointing
from practonaut.kinds.web.browser.dialogs import Answer, OpenDialog
from practonaut.kinds.web.browser.finding import Finder
from practonaut.kinds.web.browser.hovering import Hovering
from practonaut.kinds.web.browser.reading import Control
from practonaut.kinds.web.browser.window import Window
from practonaut.v1.web_pb2 import WebAction, WebStep

# For an input that is only on the way to another, such as one that opens a select's list.
_NOTHING = WebAction()


class Interpreter:
    """Fills in one step: its targets before the input, and its meaning after it."""

    def __init__(self, window: Window, step: WebStep) -> None:
        self._window = window
        self._step = step
        self._dialog = window.dialog
        self._hit: Control | None = None
        # The native select that the input is on, or whose option it is on.
        self._select: Control | None = None

    async def before(self, hovering: Hovering) -> None:
        """The input may well remove what it hits."""
        finder = await self._window.finder()
        reading = finder.reading
        input = self._step.input
        match input.WhichOneof("kind"):
            case "click":
                self._hit = await pointing.control_at(reading, input.click.x, input.click.y)
            case "drag" if path := input.drag.path:
                self._hit = await pointing.control_at(reading, path[0].x, path[0].y)
                if end := await pointing.control_at(reading, path[-1].x, path[-1].y):
                    self._step.destination.CopyFrom(await finder.target_of(end))
            case "type" | "key":
                self._hit = await pointing.focused_control(reading)
        if self._hit:
            if hovered := hovering.cause_of(self._hit.id):
                self._step.hovered.CopyFrom(hovered)
            self._select = _select_of(self._hit, finder)
            self._step.target.CopyFrom(await finder.target_of(self._select or self._hit))

    async def after(self) -> None:
        now = {control.id: control for control in (await self._window.read("changed")).controls}
        dialog = self._window.dialog
        meaning = None
        if self._dialog:
            meaning = _of_answer(self._dialog, self._dialog.given)
        elif dialog and dialog.kind == "address":
            meaning = _NOTHING
        elif self._step.input.key == "Alt+ArrowLeft":
            meaning = _without_ref("back")
        elif self._hit and self._select:
            meaning = self._of_choice(self._hit, self._select, now.get(self._select.id))
        elif self._hit and self._hit.id in now:
            meaning = self._of_typing(self._hit, now[self._hit.id])
        pasted = self._window.context.clipboard.get("text/plain")
        if meaning is None and self._step.input.key == "Control+v" and pasted:
            # The text may have come from outside the session.
            meaning = _without_ref("type", text=pasted)
        if meaning is not None:
            self._step.meaning.CopyFrom(meaning)
            self._step.meaning.SetInParent()

    def _of_choice(self, hit: Control, before: Control, after: Control | None) -> WebAction | None:
        if after is None:
            # The choice led to another page.
            return _without_ref("select", option=hit.name) if hit.role == "option" else None
        if after.chosen == before.chosen:
            return _NOTHING
        is_multiple = "multiple" in after.states
        return _without_ref("select", option=after.chosen if is_multiple else after.value)

    def _of_typing(self, before: Control, after: Control) -> WebAction | None:
        input = self._step.input
        if (
            not (input.type or input.key)
            or not before.is_plain_field
            or after.value == before.value
        ):
            return None
        # Enter may have sent the text off and emptied the field, which filling would not do.
        has_entered = "\n" in input.type or "Enter" in input.key
        if has_entered and after.value.count("\n") <= before.value.count("\n"):
            return None
        return (
            _without_ref("fill", text=after.value) if len(after.value) <= TEXT_CHARACTERS else None
        )


def _select_of(control: Control, finder: Finder) -> Control | None:
    if control.options is not None:
        return control
    return next((one for one in finder.reading.controls if one.id == control.select), None)


def _of_answer(dialog: OpenDialog, answer: Answer | None) -> WebAction:
    if answer is None or (dialog.kind == "address" and not (answer.accepted and answer.values[0])):
        return _NOTHING
    if dialog.kind == "address":
        return _without_ref("goto", path=answer.values[0])
    if dialog.kind == "file" and answer.accepted and answer.values[0]:
        return _without_ref("upload", name=answer.values[0], text=answer.values[1])
    if dialog.kind == "prompt" and answer.accepted:
        return _without_ref("dialog", text=answer.values[0])
    return _without_ref("dialog", accept=answer.accepted and dialog.kind == "confirm")


def _without_ref(action: str, /, **params: object) -> WebAction:
    """The step's target stands for the ref."""
    return WebAction(name=action, params=orjson.dumps(params).decode())
