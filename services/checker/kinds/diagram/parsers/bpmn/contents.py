"""What an element holds that the board does not, in a form that no id or spelling changes.

It comes in three parts, since the app treats them differently. It keeps the core always. It loses
the extensions when it gives a step another shape. It never loads what is dropped.
"""

from collections.abc import Collection, Container
from dataclasses import dataclass, field
from hashlib import blake2b

from practonaut.services.checker.kinds.diagram.parsers.bpmn.loading import Node

# The app keeps these lists up as a side effect of an edit. The flows and the board say the same.
# The last is of the groups that are drawn around an element.
_BOOKKEEPING = ("incoming", "outgoing", "flowNodeRef", "categoryValueRef")
# The only references that the app copies to a step of another shape.
_COPIED = ("errorRef", "escalationRef", "messageRef", "signalRef", "dataObjectRef")
# Whitespace can matter in these. In an attribute, saving may change it.
_TEXTS = ("text", "script")
# With nothing in them, these say nothing.
_WRAPPERS = ("bpmn:ExtensionElements", "bpmn:Documentation", "bpmn:LaneSet", "di:Extension")
# The app adds a property of this name to a step, for a data association to end at.
_PLACEHOLDER = "__targetRef_placeholder"


@dataclass(slots=True)
class Content:
    # By the name of the property.
    core: dict[str, object] = field(default_factory=dict)
    extensions: list[object] = field(default_factory=list)
    dropped: list[object] = field(default_factory=list)

    def absorb(self, name: str, part: "Content") -> None:
        """Takes in all but the core of a part."""
        if part.extensions:
            self.extensions.append((name, digest(part.extensions)))
        if part.dropped:
            self.dropped.append((name, digest(part.dropped)))


def content_of(node: Node, on_board: Container[str], skip: Collection[str] = ()) -> Content:
    """It leaves out the properties in `skip`, and the children that are on the board themselves."""
    content = Content(extensions=[*node.extensions])
    content.dropped = [one for one in node.dropped if not _is_bookkeeping(one)]
    for name, value in node.values.items():
        if name not in skip:
            content.core[name] = value if name in _TEXTS else " ".join(value.split())
    for name, targets in node.references.items():
        # A group's own reference holds its label.
        if name in skip or (name in _BOOKKEEPING and not node.is_a("bpmn:Group")):
            continue
        identities = sorted(identity_of(target, on_board) for target in targets)
        if name in _COPIED or not _is_part_of_a_step(node, on_board):
            content.core[name] = digest(identities)
        else:
            content.extensions.append((name, identities))
    for name, children in node.children.items():
        if name in skip:
            continue
        cores: list[object] = []
        for child in children:
            if child.id not in on_board and not is_placeholder(child):
                part = content_of(child, on_board)
                content.absorb(name, part)
                if part.core or not child.is_a(*_WRAPPERS):
                    cores.append((child.kind, sorted(part.core.items())))
        if cores:
            content.core[name] = digest(cores)
    return content


def identity_of(node: Node, on_board: Container[str]) -> str:
    """A message, an error or a signal is known by its name and code, where it has a name."""
    if node.id in on_board or not node.values:
        return node.kind if node.is_a("bpmn:DataObject") else node.id
    return repr((node.kind, sorted(node.values.items())))


def is_placeholder(node: Node) -> bool:
    return node.values.get("name") == _PLACEHOLDER


def digest(facts: Collection[object]) -> str:
    """Their order means nothing. Empty if there are none."""
    if not facts:
        return ""
    return blake2b("\n".join(sorted(map(repr, facts))).encode(), digest_size=8).hexdigest()


def _is_bookkeeping(dropped: object) -> bool:
    return isinstance(dropped, tuple) and dropped[0] in _BOOKKEEPING


def _is_part_of_a_step(node: Node, on_board: Container[str]) -> bool:
    holders = (one for one in (node, *node.ancestors()) if one.is_a("bpmn:FlowElement"))
    holder = next(holders, None)
    return holder is not None and holder.is_a("bpmn:FlowNode") and holder.id in on_board
