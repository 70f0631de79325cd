"""The looks of a model's items, and of the rest of the document. `fields.py` explains the keys."""

import re
from collections import defaultdict
from collections.abc import Iterable

from practonaut.kinds.diagram.board.items import Item
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.services.checker.kinds.diagram.parsers.bpmn.board import (
    BOX,
    INTERRUPTING,
    Diagram,
    ends_of,
    process_of,
    rounded,
)
from practonaut.services.checker.kinds.diagram.parsers.bpmn.contents import (
    Content,
    content_of,
    digest,
    identity_of,
    is_placeholder,
)
from practonaut.services.checker.kinds.diagram.parsers.bpmn.drawing import (
    DEFAULT_FILL,
    DEFAULT_INK,
    has_outside_label,
    label_anchor,
    width_of,
)
from practonaut.services.checker.kinds.diagram.parsers.bpmn.loading import Model, Node
from practonaut.services.checker.kinds.diagram.parsers.bpmn.stacking import layers_of
from practonaut.services.checker.kinds.diagram.parsers.numbers import bounded
from practonaut.services.checker.kinds.diagram.rendering.painter import LAYER
from practonaut.services.checker.kinds.diagram.rendering.spacing import Spacing
from practonaut.v1.board_pb2 import Arrow, Scenery, Step

_ON_THE_BOARD = ("name", "sourceRef", "targetRef", "attachedToRef", "processRef", *INTERRUPTING)
# These have keys of their own.
_READ_APART = ("default", "eventDefinitions", "conditionExpression")
# Each tool writes its own name here.
_EXPORTER = ("exporter", "exporterVersion")
_WHITE = ("white", "#fff", DEFAULT_FILL)
# How far from its activity's border the middle of a boundary event may be.
_BORDER_REACH = 20
# Events and gateways cannot be resized in the app, and are as wide as they are high.
_MOST_OUT_OF_SQUARE = 6
_LEAST_WIDTH_OF_A_TASK = 80
_LEAST_HEIGHT_OF_A_TASK = 60
# In a narrower box the app breaks a label after every other letter.
_NARROWEST_LABEL = 20
_WIDTH_OF_A_NARROW_LETTER = 3
# A longer word may be cut.
_ROOM_FOR_A_WORD = 60
# The width of a word is an estimate. It is at least this share of that.
_SURE_SHARE = 0.9

_Looks = dict[str, object]


class LooksReader:
    def __init__(self, model: Model, diagram: Diagram) -> None:
        self._model = model
        self._diagram = diagram
        self._items = diagram.items
        self._layers = layers_of(diagram, model.root.all("rootElements"))
        # The shapes and edges of what is not on the board: by the item that holds it, or else by
        # the plane, and then by the sub-process that the app shows it in.
        self._layouts: dict[Node, dict[Node | None, list[Node]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for id, drawings in diagram.off_board.items():
            if id not in self._items:
                for drawing in drawings:
                    self._add_to_layouts(model.by_id[id], drawing)

    def of_item(self, id: str) -> _Looks:
        node = self._model.by_id[id]
        item = self._items[id]
        drawing = self._diagram.drawings[id]
        content = content_of(node, self._items, skip=(*_ON_THE_BOARD, *_READ_APART))
        looks = content.core | self._kind(node, item, content) | self._oddities(node, item)
        looks |= _colours(drawing) | _markers(node, drawing) | _label(node, item, drawing)
        looks[LAYER] = self._layers.get(id)
        looks["extensions"] = digest(content.extensions)
        looks["dropped"] = digest(content.dropped)
        looks["diagram_extensions"] = _extensions_of(drawing)
        looks["inner_diagram"] = digest([*map(self._layout, self._layouts[node].values())])
        elsewhere = self._diagram.off_board.get(id, ())
        looks["other_diagrams"] = digest([self._layout([one], (0, 0)) for one in elsewhere])
        return {key: value for key, value in looks.items() if value or key == LAYER}

    def of_document(self) -> _Looks:
        root = self._model.root
        diagram = self._diagram
        content = content_of(root, self._items, skip=(*_EXPORTER, "rootElements", "diagrams"))
        facts: dict[str, list[object]] = defaultdict(list)
        shown_elsewhere = {plane.first("bpmnElement") for plane in diagram.planes[1:]}
        for element in root.all("rootElements"):
            part = content_of(element, self._items)
            content.dropped += part.dropped
            is_elsewhere = element in diagram.hidden_processes or element in shown_elsewhere
            whole = part.core | {"extensions": digest(part.extensions)}
            if is_elsewhere and element is not diagram.subject:
                facts["diagrams"].append(sorted(whole.items()))
            elif element.is_a("bpmn:Process", "bpmn:Collaboration"):
                # A key for each property, so that a goal can free one alone.
                facts[element.kind].append(whole.get("name"))
                for name, value in whole.items():
                    facts[f"{element.kind}.{name}"] += [(whole.get("name"), value)] if value else []
            else:
                facts[element.kind].append(sorted(whole.items()))
        for plane in diagram.planes:
            subject = plane.first("bpmnElement")
            # The app adds one for each collapsed sub-process, and that has it in its own looks.
            if plane is not diagram.plane and (not subject or subject.is_a("bpmn:SubProcess")):
                continue
            assert plane.parent
            about = content_of(plane.parent, (), skip=("plane", "labelStyle"))
            own = content_of(plane, (), skip=("planeElement", "bpmnElement"))
            layout = digest([self._layout(one, (0, 0)) for one in self._layouts[plane].values()])
            key = "diagram" if plane is diagram.plane else "diagrams"
            facts[key].append(
                (sorted(about.core.items()), about.extensions, own.extensions, layout)
            )
        looks = content.core | {key: digest(found) for key, found in facts.items()}
        looks["extensions"] = digest(content.extensions)
        looks["dropped"] = digest(content.dropped)
        return {key: value for key, value in looks.items() if value}

    def _kind(self, node: Node, item: Item, content: Content) -> _Looks:
        """What goals can ask for, and the details of it. Their extensions go into `content`."""
        looks: _Looks = {}
        if isinstance(item, Step):
            details: list[object] = []
            for definition in node.all("eventDefinitions"):
                part = content_of(definition, self._items)
                content.absorb("event", part)
                # The app gives a new conditional event an empty condition.
                condition = definition.first("condition")
                if condition and not condition.values:
                    part.core.pop("condition", None)
                details += [(definition.kind, *fact) for fact in part.core.items()]
            if item.event.startswith("multiple"):
                details += [one.kind for one in node.all("eventDefinitions")]
            looks = {"event": item.event, "event_details": digest(details)}
            default = node.first("default")
            if default and ends_of(default)[0] is not node:
                looks["foreign_default"] = default.id
        elif isinstance(item, Arrow):
            looks = {"condition": item.condition, "default": item.is_default}
            for expression in node.all("conditionExpression"):
                part = content_of(expression, self._items, skip=("text",))
                content.dropped += part.dropped
                looks["condition_details"] = digest([*part.core.items(), *part.extensions])
                looks["is_informal"] = not expression.is_a("bpmn:FormalExpression")
                looks["has_empty_condition"] = not item.condition
            if node.is_a("bpmn:DataAssociation"):
                ends = (*node.all("sourceRef"), *node.all("targetRef"))
                inner = [one for one in ends if one.id not in self._items]
                named = [identity_of(one, ()) for one in inner if not is_placeholder(one)]
                looks["inner_ends"] = digest(named)
        elif isinstance(item, Scenery):
            name = node.values.get("name", "")
            spacing = Spacing.of(name or node.values.get("text", ""))
            looks = {
                "name": " ".join(name.split()),
                "padding": spacing.exceeds(Spacing()) and spacing,
            }
        return looks

    def _oddities(self, node: Node, item: Item) -> _Looks:
        """What the app's own editing never leads to."""
        looks: _Looks = {"is_unshown": node.id not in self._layers}
        if isinstance(item, Arrow):
            source, target = (self._model.by_id[id] for id in (item.source, item.target))
            looks["kind"] = node.kind if node.kind != _kind_between(source, target) else ""
            is_sequence = node.is_a("bpmn:SequenceFlow")
            looks["is_misplaced"] = is_sequence and not (
                node.parent is source.parent is target.parent
            )
        elif isinstance(item, Step):
            lanes = self._diagram.frames_of.get(node.id, [])
            around = {*lanes[-1:], *lanes[-1].ancestors()} if lanes else set()
            is_elsewhere = any(process_of(lane) is not process_of(node) for lane in lanes)
            looks["is_in_other_lanes"] = is_elsewhere or not around.issuperset(lanes)
            if has_outside_label(item):
                looks["is_distorted"] = abs(item.width - item.height) > _MOST_OUT_OF_SQUARE
            elif item.width < _LEAST_WIDTH_OF_A_TASK or item.height < _LEAST_HEIGHT_OF_A_TASK:
                looks["cramped_size"] = round(item.width), round(item.height)
            if holder := self._items.get(item.attached_to):
                looks["is_misplaced"] = not self._sits_right(node, item, holder)
        return looks

    def _sits_right(self, node: Node, step: Step, holder: Item) -> bool:
        box = Rect.of(holder)
        rect = Rect.of(step)
        host = node.first("attachedToRef")
        if host is None:
            return box.holds_centre_of(rect)
        is_near = box.grown(_BORDER_REACH).holds_centre_of(rect)
        is_inside = box.grown(-_BORDER_REACH).holds_centre_of(rect)
        is_beside = host.is_a("bpmn:Activity") and host.parent is node.parent
        return is_beside and is_near and not is_inside

    def _add_to_layouts(self, element: Node, drawing: Node) -> None:
        around = [one for one in element.ancestors() if one.is_a("bpmn:SubProcess")]
        holder = next((one for one in around if one.id in self._items), None)
        assert drawing.parent
        self._layouts[holder or drawing.parent][next(iter(around), None)].append(drawing)

    def _layout(self, drawings: list[Node], origin: tuple[float, float] | None = None) -> str:
        """With no origin, from their own corner: the app shifts what a sub-process holds."""
        boxes = [box for one in drawings for box in one.all("bounds")]
        left, top = origin or (min((box.number(axis) for box in boxes), default=0) for axis in "xy")
        facts = []
        for drawing in drawings:
            [element] = drawing.all("bpmnElement")
            points = drawing.all("bounds") + drawing.all("waypoint")
            # One that ends at a flow or at an item follows that.
            if any(end and end.id in self._items for end in ends_of(element)):
                points = []
            places = [
                _numbers([p.number("x") - left, p.number("y") - top, *map(p.number, BOX[2:])])
                for p in points
            ]
            labels = [box for label in drawing.all("label") for box in label.all("bounds")]
            places += [_numbers(map(box.number, BOX)) for box in labels]
            paint = _colours(drawing) | _markers(element, drawing)
            extensions = _extensions_of(drawing)
            name = element.kind if element.id in self._items else identity_of(element, ())
            facts.append((name, places, sorted(paint.items()), extensions))
        return digest(facts)


def _kind_between(source: Node, target: Node) -> str:
    """The kind of flow that the app draws between the two."""
    is_internal = process_of(source) is process_of(target) is not None
    return "sequence_flow" if is_internal else "message_flow"


def _extensions_of(drawing: Node) -> str:
    """What a vendor has added to a shape or an edge, or to its label."""
    parts = [drawing, *drawing.all("extension")]
    for label in drawing.all("label"):
        parts += [label, *label.all("extension")]
    return digest([part.extensions for part in parts if part.extensions])


def _colours(drawing: Node) -> _Looks:
    """Two namespaces hold colours. The app draws the newer one's, and other tools the older's."""
    paint = {name: value.strip().lower() for name, value in drawing.values.items()}
    labels = drawing.all("label")
    stroke = paint.get("border-color") or paint.get("stroke", DEFAULT_INK)
    fill = paint.get("background-color") or paint.get("fill", DEFAULT_FILL)
    ink = labels[0].values.get("color", stroke).strip().lower() if labels else stroke
    return {
        "stroke": "" if stroke == DEFAULT_INK else stroke,
        "fill": "" if fill in _WHITE else fill,
        "label_ink": "" if ink == stroke else ink,
        "older_stroke": "" if paint.get("stroke", stroke) == stroke else paint["stroke"],
        "older_fill": "" if paint.get("fill", fill) == fill else paint["fill"],
    }


def _markers(node: Node, drawing: Node) -> _Looks:
    """The flags of a shape or an edge, on the elements that the app draws them for."""
    flags = drawing.values
    is_band = node.is_a("bpmn:Participant", "bpmn:Lane")
    return {
        "is_expanded": node.is_a("bpmn:SubProcess") and flags.get("isExpanded") == "true",
        "is_vertical": is_band and flags.get("isHorizontal") == "false",
        "is_empty_pool": node.is_a("bpmn:Participant") and not node.all("processRef"),
        "no_cross": node.is_a("bpmn:ExclusiveGateway") and flags.get("isMarkerVisible") == "false",
        "is_reply": bool(node.all("messageRef")) and "messageVisibleKind" in flags,
    }


def _label(node: Node, item: Item, drawing: Node) -> _Looks:
    boxes = [box for label in drawing.all("label") for box in label.all("bounds")]
    text = node.values.get("name", "")
    if not (boxes and text.strip() and has_outside_label(item)):
        return {}
    x, y, width = (rounded(bounded(boxes[0].number(side))) for side in BOX[:3])
    anchor_x, anchor_y = label_anchor(item)
    # Without a width or a height, the app draws the label at the origin.
    has_size = boxes[0].values.keys() >= {"width", "height"}
    return {
        "label_has_no_size": not has_size,
        "label_box": (x - anchor_x, y - anchor_y, width),
        "label_is_squeezed": 0 < width < _least_width(text),
    }


def _least_width(text: str) -> float:
    """Of a box that does not chop up its words. Only Latin letters have known widths."""
    latin = _SURE_SHARE * max(map(width_of, re.findall("[A-Za-z0-9]+", text)), default=0)
    other = _WIDTH_OF_A_NARROW_LETTER * max(map(len, text.split()))
    return max(min(latin, _ROOM_FOR_A_WORD), min(other, _NARROWEST_LABEL))


def _numbers(numbers: Iterable[float]) -> list[float]:
    """Without the noise of a subtraction."""
    return [round(number, 3) + 0.0 for number in numbers]
