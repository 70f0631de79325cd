"""Changes to a BPMN model: each field of the app's schema in turn, and the model's structure."""

from copy import deepcopy
from dataclasses import dataclass
from functools import partial

from lxml import etree

from practonaut.kinds.diagram.apps.bpmn.documents import DI, MODEL, parsed, plane_of
from practonaut.services.checker.kinds.diagram.parsers.bpmn.schema import qualified, type_named

NAMESPACES = {
    "bpmn": MODEL,
    "bpmndi": DI,
    "dc": "{http://www.omg.org/spec/DD/20100524/DC}",
    "di": "{http://www.omg.org/spec/DD/20100524/DI}",
    "bioc": "{http://bpmn.io/schema/bpmn/biocolor/1.0}",
    "color": "{http://www.omg.org/spec/BPMN/non-normative/color/1.0}",
}
BOUNDS = f"{NAMESPACES['dc']}Bounds"
WAYPOINT = f"{NAMESPACES['di']}waypoint"
COLOURS = ("#ffffff", "white", "#000000", "#22242a", "transparent", "none", "rgba(0,0,0,0)", "red")
NUMBERS = ("0", "1", "-40", "5000", "1_0", "")
# A child of each of these abstract types.
CONCRETE = {
    "bpmn:EventDefinition": "errorEventDefinition",
    "bpmn:LoopCharacteristics": "standardLoopCharacteristics",
}
TAGS = ("task", "endEvent", "boundaryEvent", "subProcess", "messageFlow", "association", "group")


@dataclass(frozen=True)
class Change:
    name: str
    # The item whose surroundings it can alter.
    id: str
    # Takes the item's element and its shape or edge.
    apply: object


def changed(document, changes):
    root = parsed(document)
    targets = [_find(root, change.id) for change in changes]
    for change, (element, drawing) in zip(changes, targets, strict=True):
        change.apply(element, drawing)
    return etree.tostring(root)


def changes_of(document, id, others):
    """`others` are items that it may be made to point to, or be put on."""
    root = parsed(document)
    element, drawing = _find(root, id)
    places = [_place(_find(root, other)[1]) for other in others]
    found = {}
    parts = {"model": (element, _model), "diagram": (drawing, _diagram)}
    for part, (node, pick) in parts.items():
        for name, edit in _of_fields(_type_of(node), others):
            found[f"{part} {name}"] = partial(_on, pick, edit)
    for name, edit in _of_fields(type_named("bpmndi:BPMNLabel"), others):
        found[f"label {name}"] = partial(_on, _label, edit)
    for name, edit in _of_fields(type_named("dc:Bounds"), others):
        found[f"label box {name}"] = partial(_on, _label_box, edit)
        found[f"first point {name}"] = partial(_on, partial(_point, 0), edit)
        found[f"last point {name}"] = partial(_on, partial(_point, -1), edit)
    for other, place in zip(others, places, strict=True):
        for name, pick in ("label", _label_box), ("tip", partial(_point, -1)):
            found[f"{name} onto {other}"] = partial(_on, pick, partial(_put_at, place))
        found[f"into {other}"] = partial(_move_into, other)
    for tag in TAGS:
        found[f"as {tag}"] = partial(_on, _model, partial(_retag, tag))
    for name, edit in _STRUCTURAL.items():
        found[f"model {name}"] = partial(_on, _model, edit)
        found[f"diagram {name}"] = partial(_on, _diagram, edit)
    return [Change(f"{id}: {name}", id, apply) for name, apply in found.items()]


def _of_fields(type, others):
    for one in dict.fromkeys(type.properties.values()):
        prefix = one.qualified_name.partition(":")[0]
        if one.is_attribute:
            key = NAMESPACES[prefix] + one.name if prefix in ("bioc", "color") else one.name
            for value in _values(one, prefix, others):
                yield f"{one.qualified_name}={value}", partial(_set, key, value)
        elif not (one.is_virtual or one.is_body):
            tag = NAMESPACES[prefix] + CONCRETE.get(one.type, one.name)
            yield f"with {one.name}", partial(_add, tag, others[0] if one.is_reference else "false")
    yield "with a vendor's attribute", partial(_set, "{urn:vendor}hidden", "true")


def _values(property, prefix, others):
    if prefix in ("bioc", "color"):
        return (None, *COLOURS)
    if property.is_reference:
        return (None, "nowhere", *others)
    by_type = {"Boolean": ("true", "false"), "Real": NUMBERS, "Integer": ("2",)}
    return (None, *by_type.get(property.type, ("prüfen",)))


def _on(pick, edit, element, drawing):
    if (node := pick(element, drawing)) is not None:
        edit(node)


def _model(element, drawing):
    return element


def _diagram(element, drawing):
    return drawing


def _label(element, drawing):
    found = drawing.find(f"{DI}BPMNLabel")
    return etree.SubElement(drawing, f"{DI}BPMNLabel") if found is None else found


def _label_box(element, drawing):
    label = _label(element, drawing)
    if label.find(BOUNDS) is None:
        x, y = _place(drawing)
        etree.SubElement(label, BOUNDS, x=str(x - 45), y=str(y + 25), width="90", height="20")
    return label.find(BOUNDS)


def _point(at, element, drawing):
    points = list(drawing.iterchildren(BOUNDS, WAYPOINT))
    return points[at] if points else None


def _place(drawing):
    """The middle of a shape, or of an edge's first stretch."""
    points = list(drawing.iterchildren(BOUNDS, WAYPOINT))[:2]
    try:
        return [
            sum(float(p.get(axis, 0)) + float(p.get(side, 0)) / 2 for p in points) / len(points)
            for axis, side in (("x", "width"), ("y", "height"))
        ]
    except (ValueError, ZeroDivisionError):
        return 0, 0


def _put_at(place, node):
    for axis, side, at in zip("xy", ("width", "height"), place, strict=True):
        size = node.get(side, "0")
        node.set(axis, str(at - (float(size) if size.isdecimal() else 0) / 2))


def _set(key, value, node):
    if value is None:
        node.attrib.pop(key, None)
    else:
        node.set(key, value)


def _add(tag, text, node):
    etree.SubElement(node, tag).text = text


def _retag(tag, node):
    node.tag = MODEL + tag


def _move_into(other, element, drawing):
    holders = element.getroottree().xpath("//*[@id = $id]", id=other)
    if holders and element not in (holders[0], *holders[0].iterancestors()):
        holders[0].append(element)


def _with_parent(edit):
    return lambda node: node.getparent() is not None and edit(node.getparent(), node)


def _reverse_children(node):
    node[:] = node[::-1]


_STRUCTURAL = {
    "removed": _with_parent(lambda parent, node: parent.remove(node)),
    "doubled": _with_parent(lambda parent, node: parent.insert(0, deepcopy(node))),
    "first": _with_parent(lambda parent, node: parent.insert(0, node)),
    "last": _with_parent(lambda parent, node: parent.append(node)),
    "at the root": _with_parent(lambda parent, node: parent.getroottree().getroot().append(node)),
    "reversed": _reverse_children,
}


def _find(root, id):
    [element] = root.xpath("//*[@id = $id]", id=id)
    return element, plane_of(root).xpath("*[@bpmnElement = $id]", id=id)[0]


def _type_of(node):
    prefix, _, name = qualified(node.tag).partition(":")
    return type_named(f"{prefix}:{name[0].upper()}{name[1:]}")
