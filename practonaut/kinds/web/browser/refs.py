"""Gives controls their refs, such as "e12". A ref is never given to something else."""

from itertools import count

from practonaut.kinds.web.browser.reading import Control

# What makes a control on one page the same as one on another.
_Identity = tuple[str, str, str, tuple[str, ...], int]


class Refs:
    """An element keeps its ref, and so does a link or a button that each page has again."""

    def __init__(self) -> None:
        # Each ref's latest role and name, for telling an agent what has gone.
        self.described: dict[str, str] = {}
        self._numbers = count(1)
        self._by_element: dict[str, str] = {}
        self._by_identity: dict[_Identity, str] = {}

    def assign(self, controls: list[Control], url: str) -> None:
        """`url` is the page's own."""
        here = url.partition("#")[0] + "#"
        for control in controls:
            control.ref = self._by_element.get(control.id, "")
        taken = {control.ref for control in controls}
        counts: dict[object, int] = {}
        for control in controls:
            context = () if control.href else tuple(control.context or ())
            looks = control.role, control.name, control.href.removeprefix(here), context
            counts[looks] = counts.get(looks, 0) + 1
            identity = *looks, counts[looks]
            if not control.ref:
                known = self._by_identity.get(identity, "")
                control.ref = known if known and known not in taken else self._new_ref()
                taken.add(control.ref)
            self._by_identity[identity] = control.ref
            self.described[control.ref] = str(control)
        self._by_element = {control.id: control.ref for control in controls}

    def _new_ref(self) -> str:
        return f"e{next(self._numbers)}"
