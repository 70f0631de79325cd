"""Loads a model as bpmn-js does: defaults are left out, and what it cannot place is set aside."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from practonaut.services.checker.kinds.diagram.parsers.bpmn.schema import (
    ANY_ELEMENT,
    SIMPLE_TYPES,
    Property,
    Type,
    qualified,
    type_named,
)

_XSI = "{http://www.w3.org/2001/XMLSchema-instance}"
_ID = re.compile(r"([a-z][\w.-]*:)?[a-z_][\w.-]*", re.ASCII | re.IGNORECASE)
# JavaScript reads as much of a number as it can, and other digits than Python does.
_NUMBER = re.compile(r"\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)


@dataclass(eq=False, slots=True)
class Node:
    """An element of the schema. Its parts are listed by the names of their properties."""

    type: Type
    id: str
    parent: "Node | None"
    values: dict[str, str] = field(default_factory=dict)
    references: dict[str, list["Node"]] = field(default_factory=dict)
    children: dict[str, list["Node"]] = field(default_factory=dict)
    # Attributes and elements that the schema does not know, and that the app keeps as they are.
    extensions: list[object] = field(default_factory=list)
    # What the app drops on loading.
    dropped: list[object] = field(default_factory=list)

    @property
    def kind(self) -> str:
        """Such as "user_task"."""
        return _snake_case(self.type.name)

    def is_a(self, *types: str) -> bool:
        return not self.type.supertypes.isdisjoint(types)

    def all(self, name: str) -> list["Node"]:
        return self.children.get(name) or self.references.get(name) or []

    def first(self, name: str) -> "Node | None":
        return next(iter(self.all(name)), None)

    def number(self, name: str) -> float:
        return float(self.values.get(name, 0))

    def ancestors(self) -> Iterator["Node"]:
        """From the innermost outwards."""
        node = self.parent
        while node:
            yield node
            node = node.parent


@dataclass
class Model:
    root: Node
    # In the order of the document.
    by_id: dict[str, Node]
    notes: list[str]


def load(document: bytes) -> Model:
    element = fromstring(document.lstrip(), forbid_dtd=True)
    definitions = type_named("bpmn:Definitions")
    if not definitions or qualified(element.tag) != "bpmn:definitions":
        raise ValueError("its root is not BPMN's `definitions`")
    loader = _Loader()
    root = loader.node(element, definitions, None)
    if root is None:
        raise ValueError("the app rejects the id of its root")
    loader.resolve_references()
    return Model(root, loader.by_id, loader.notes)


class _Loader:
    def __init__(self) -> None:
        self.by_id: dict[str, Node] = {}
        self.notes: list[str] = []
        self._references: list[tuple[Node, Property, str]] = []

    def node(self, element: Element, type: Type, parent: Node | None) -> Node | None:
        node = Node(type, element.get("id", "") if "id" in type.properties else "", parent)
        if node.id:
            if node.id in self.by_id or not _ID.fullmatch(node.id):
                flaw = "is used twice" if node.id in self.by_id else "has a character it rejects"
                self.notes.append(f'The app drops the {node.kind} "{node.id}": its id {flaw}.')
                return None
            self.by_id[node.id] = node
        for name, value in element.items():
            self._add_attribute(node, qualified(name), value)
        if text := _own_text(element):
            if type.has_body:
                node.values["text"] = text
            else:
                node.dropped.append(text)
        for child in element:
            if not self._add_child(node, child):
                node.dropped.append(_verbatim(child))
        return node

    def resolve_references(self) -> None:
        for node, property, id in self._references:
            if (target := self.by_id.get(id)) is None:
                if id:
                    node.dropped.append((property.name, id))
            elif property.is_many:
                node.references.setdefault(property.name, []).append(target)
            else:
                node.references[property.name] = [target]

    def _add_attribute(self, node: Node, name: str, value: str) -> None:
        property = node.type.properties.get(name)
        if property is None:
            if value and not name.startswith(_XSI):
                node.extensions.append((name, value))
        elif property.is_reference:
            ids = value.split(" ") if property.is_many else [value]
            self._references += [(node, property, id) for id in ids]
        elif name != "id":
            _set(node, property, value)

    def _add_child(self, node: Node, element: Element) -> bool:
        """False if the app finds no place for it."""
        property, type = _place_of(qualified(element.tag), node.type)
        if property is None:
            return False
        if property.type == ANY_ELEMENT and type is None and not property.is_reference:
            node.extensions.append(_verbatim(element))
        elif property.type in SIMPLE_TYPES:
            _set(node, property, _own_text(element))
        elif property.is_reference:
            self._references.append((node, property, element.text or ""))
        else:
            type = _stated_type(element, type)
            if type is None or (child := self.node(element, type, node)) is None:
                return False
            siblings = node.children.setdefault(property.name, [])
            if not property.is_many:
                siblings.clear()
            siblings.append(child)
        return True


@lru_cache(maxsize=2048)
def _place_of(tag: str, parent: Type) -> tuple[Property | None, Type | None]:
    """The property that takes a child: the one of that name, or else the first of its type."""
    named = parent.properties.get(tag) if ":" in tag else None
    if named and not named.is_attribute:
        return named, type_named(named.type)
    prefix, _, name = tag.partition(":")
    is_foreign = tag.startswith("{")
    type = None if is_foreign else type_named(f"{prefix}:{name[:1].upper()}{name[1:]}")
    fitting = {ANY_ELEMENT} if is_foreign else type.supertypes if type else ()
    places = (p for p in parent.properties.values() if not (p.is_virtual or p.is_reference))
    return next((one for one in places if one.type in fitting), None), type


def _stated_type(element: Element, type: Type | None) -> Type | None:
    """Only an expression's type is given by `xsi:type`, as in "bpmn:tFormalExpression"."""
    stated = element.get(f"{_XSI}type")
    if not (stated and type and type.name == "bpmn:Expression"):
        return type
    return type_named("bpmn:" + stated.rpartition(":")[2].removeprefix("t"))


def _set(node: Node, property: Property, value: str) -> None:
    if value and property.type == "Boolean":
        value = "true" if value == "true" else "false"
    elif property.type in ("Integer", "Real"):
        number = _NUMBER.match(value)
        value = f"{float(number[0]):.15g}" if number else "nan"
    if value and value != property.default:
        node.values[property.name] = value
    else:
        node.values.pop(property.name, None)


def _own_text(element: Element) -> str:
    """The app does not keep the spaces between children, nor carriage returns."""
    if not len(element):
        return (element.text or "").strip().replace("\r", "")
    pieces = [element.text, *(child.tail for child in element)]
    return "".join(piece.strip() for piece in pieces if piece).replace("\r", "")


def _verbatim(element: Element) -> object:
    """All that an element says, however it is indented and whatever its prefixes are."""
    attributes = sorted(
        (name, " ".join((value.rpartition(":")[2] if name == f"{_XSI}type" else value).split()))
        for name, value in element.items()
    )
    return element.tag, attributes, _own_text(element), [_verbatim(child) for child in element]


@lru_cache(maxsize=256)
def _snake_case(type: str) -> str:
    return re.sub(r"(?<=.)([A-Z])", r"_\1", type.partition(":")[2]).lower()
