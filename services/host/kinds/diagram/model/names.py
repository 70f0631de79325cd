"""Finds what a caller means by a short id, a document id or a label."""

from dataclasses import dataclass

from practonaut.base.errors import Refusal
from practonaut.base.suggestions import closest
from practonaut.kinds.diagram.board.aliases import Aliases
from practonaut.kinds.diagram.board.items import Item
from practonaut.kinds.diagram.board.labels import comparable, quoted
from practonaut.services.host.kinds.diagram.model.indexed import Indexed, label_of
from practonaut.v1.board_pb2 import Arrow, Frame, Scenery, Step

_WITH_ARTICLE = {Step: "a step", Arrow: "an arrow", Frame: "a frame", Scenery: "scenery"}
_NOUNS = {Step: "step", Arrow: "arrow", Frame: "frame", Scenery: "scenery"}
_MOST_LISTED = 8


@dataclass(frozen=True)
class Names:
    """Translates between a board's items and what callers and error messages call them."""

    items: Indexed
    aliases: Aliases

    def find(self, name: str, *kinds: type[Item]) -> Item:
        item = self.items.get(self._id(name))
        if isinstance(item, kinds):
            return item
        label = comparable(name)
        labelled = [one for one in self.items.labelled(label) if isinstance(one, kinds)]
        if len(labelled) == 1 and label:
            return labelled[0]
        noun = " or ".join(_NOUNS[kind] for kind in kinds)
        if labelled and label:
            ids = ", ".join(self.aliases.short[one.id] for one in labelled[:_MOST_LISTED])
            message = f"{len(labelled)} {noun}s are labelled {quoted(name)}. Use an id: {ids}."
        elif item is not None:
            wanted = _WITH_ARTICLE[kinds[0]]
            message = f"{self.of(item)} is {_WITH_ARTICLE[type(item)]}; name {wanted} here."
        elif name in self.aliases.full:
            message = f"{name} is no longer on the board. Call observe to see what is."
        else:
            message = f"No {noun} is labelled {quoted(name[:80])}. {self._hint(name, kinds)}"
        raise Refusal("precondition_failed", message)

    def group(self, name: str) -> str:
        """A group by its own id, or the outermost group of a step."""
        if self.members(self._id(name)):
            return self._id(name)
        step = self.find(name, Step)
        if not groups_of(step):
            raise Refusal("precondition_failed", f"{self.of(step)} is in no group.")
        return groups_of(step)[-1]

    def members(self, *groups: str) -> list[Item]:
        wanted = set(groups)
        return [item for item in self.items.values() if not wanted.isdisjoint(groups_of(item))]

    def of(self, item: Item) -> str:
        """Such as `"Approve" (s2)`."""
        short = self.aliases.short.get(item.id, "the new item")
        return f"{quoted(label_of(item)[:60])} ({short})" if label_of(item) else short

    def _id(self, name: str) -> str:
        return name[1:] if name.startswith("#") else self.aliases.full.get(name, "")

    def _hint(self, name: str, kinds: tuple[type[Item], ...]) -> str:
        by_label = {label_of(one): one for one in self.items.values() if isinstance(one, kinds)}
        match = closest(name, by_label)
        return f"Did you mean {self.of(by_label[match])}?" if match else "Call observe for the ids."


def groups_of(item: Item) -> list[str]:
    return [] if isinstance(item, Frame) else list(item.groups)
