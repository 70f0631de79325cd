"""Finds the control that a ref, a name or a target means, and describes a control as a target."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from practonaut.base.suggestions import did_you_mean
from practonaut.kinds.web.actions import Ref, Target
from practonaut.kinds.web.browser.reading import Control, Reading
from practonaut.kinds.web.browser.refs import Refs
from practonaut.kinds.web.browser.words import refusal
from practonaut.kinds.web.page_text import REF, quoted
from practonaut.v1 import web_pb2

_CHOICES_SHOWN = 8
_CHECKABLE = ("checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio")
# The actions that apply only to some controls. Any other applies to all, and to plain text.
_APPLIES: dict[str, Callable[[Control], bool]] = {
    "fill": lambda control: control.editable,
    "select": lambda control: control.role in ("combobox", "listbox"),
    "check": lambda control: control.role in _CHECKABLE,
}
# Where a name fits several controls, these are the ones that an action means.
_PREFERS: dict[str, Callable[[Control], bool]] = {
    "upload": lambda control: control.role == "file",
    "type": lambda control: control.editable,
    "press": lambda control: control.editable,
}


@dataclass(frozen=True)
class Finder:
    reading: Reading
    refs: Refs

    async def find(self, ref: Ref, action: str) -> Control:
        """Raises `Refusal` unless it means exactly one control, to which the action applies."""
        if isinstance(ref, Target):
            control = await self._by_target(ref)
        elif (bare := ref.strip("[]")) in self.refs.described:
            control = self._by_ref(bare)
        else:
            control = await self._by_name(ref, action)
        if action in _APPLIES and not _APPLIES[action](control):
            other = next((name for name, applies in _APPLIES.items() if applies(control)), "click")
            raise refusal("wrong_role", action=action, control=control, other=other)
        return control

    async def target_of(self, control: Control) -> web_pb2.Target:
        """The least that finds the control again."""
        target = web_pb2.Target(role=control.role, name=control.name)
        alike = await self._with(control.role, control.name)
        if _are_one(alike):
            return target
        others = [one for one in alike if one.id != control.id]
        shared = {text for one in others for text in one.context or ()}
        own = [text for text in control.context or () if text not in shared]
        headings = {one.context[0] for one in others if one.context}
        if control.context and control.context[0] not in headings:
            own.insert(0, control.context[0])
        # Words outlast numbers, which may be ids or times.
        worded = [text for text in own if text[0].isalpha()]
        if own:
            target.within = (worded or own)[0]
        else:
            target.nth = [one.id for one in alike].index(control.id) + 1
        return target

    def _by_ref(self, ref: str) -> Control:
        for control in self.reading.controls:
            if control.ref == ref:
                return control
        raise refusal("gone", control=self.refs.described[ref])

    async def _by_name(self, name: str, action: str) -> Control:
        applies = _APPLIES.get(action, lambda _: True)
        fitting = [control for control in self.reading.controls if applies(control)]
        found = _named(fitting, name)
        if not found:
            found = _named(self.reading.controls, name)
        if not found and action not in _APPLIES:
            found = _named(await self._texts(name), name)
        if not found and REF.fullmatch(name):
            raise refusal("unknown_ref", ref=name)
        if not found:
            hint = did_you_mean(name, (control.name for control in fitting))
            raise refusal("no_such_name", action=action, name=name, hint=hint)
        preferred = list(filter(_PREFERS[action], found)) if action in _PREFERS else []
        return _the_one(preferred or found, quoted(name))

    async def _by_target(self, target: Target) -> Control:
        found = await self._with(target.role, target.name)
        wanted = f"{target.role} {quoted(target.name)}"
        # Only an open list shows its options, so they need no telling apart by their select.
        if target.within and (target.role != "option" or len(found) > 1):
            wanted += f" within {quoted(target.within)}"
            found = await self._within(found, target.within)
        if target.nth:
            wanted += f" number {target.nth}"
            found = found[target.nth - 1 : target.nth]
        if not found:
            names = [one.name for one in self.reading.controls if one.role == target.role]
            hint = "" if target.name in names else did_you_mean(target.name, names)
            raise refusal("no_such_target", target=wanted, hint=hint)
        return _the_one(found, wanted)

    async def _with(self, role: str, name: str) -> list[Control]:
        controls = await self._texts(name) if role == "text" else self.reading.controls
        return _named((control for control in controls if control.role == role), name)

    async def _within(self, controls: list[Control], text: str) -> list[Control]:
        if len(controls) == 1:
            [only] = controls
            is_within = await self.reading.tab.call("isWithin", only.id, text, frame=only.document)
            return controls if is_within else []
        exact = [one for one in controls if text in (one.context or ())]
        # An item that is headed by the text comes before one that only lists it.
        headed = [one for one in exact if one.context and one.context[0] == text]
        # The page's text joins "phone" and ":", which may be two nodes.
        joined = "".join(text.split())
        partly = [one for one in controls if joined in "".join(one.context or ()).replace(" ", "")]
        return headed or exact or partly

    async def _texts(self, name: str) -> list[Control]:
        texts = []
        for frame in None, *self.reading.frames:
            document = frame.document if frame else ""
            found = await self.reading.tab.call("textsLike", name, frame=document)
            texts += [Control(**one, frame=frame) for one in found]
        return texts


def simplified(name: str) -> str:
    """A name without its case, its spacing, and the marks that forms put after a label."""
    return " ".join(name.casefold().split()).rstrip(" :*")


def _named(controls: Iterable[Control], name: str) -> list[Control]:
    simple = simplified(name)
    similar = [control for control in controls if simplified(control.name) == simple]
    return [control for control in similar if control.name == name] or similar


def _are_one(controls: list[Control]) -> bool:
    """Links to the same address do the same."""
    addresses = {control.href for control in controls}
    return len(controls) <= 1 or (len(addresses) == 1 and "" not in addresses)


def _the_one(found: list[Control], wanted: str) -> Control:
    if _are_one(found):
        return found[0]
    choices = (
        f"{one} in {quoted(one.context[0])}" if one.context else str(one)
        for one in found[:_CHOICES_SHOWN]
    )
    raise refusal("ambiguous", count=len(found), wanted=wanted, choices=", ".join(choices))
