"""Changes each field of Excalidraw's schema, and has the real app draw what comes of it."""

import json
import math
from copy import deepcopy

from practonaut.kinds.diagram.apps import items_of
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.v1.board_pb2 import Arrow, Frame, Step
from tests.kinds.diagram.checker.rendering import Mark, passes

LEFT_OUT = object()
COLOURS = ["#ffffff", "#1e1e1e", "transparent", "#00000008", "rgb(250 250 250)", "#e03131", "nope"]
HEADS = [None, "", "bar", "dot", "triangle_outline", "crowfoot_many", "nope"]
SIZES = [0, 1, lambda old: -old, lambda old: old * 8]
PLACES = [lambda old: old + 2, lambda old: old + 45, lambda old: old - 250]
BINDINGS = [None, lambda old: old and old | {"focus": 9, "gap": 900}]
VALUES = {
    "type": ["ellipse", "line", "text", "frame", "image", "embeddable", "selection", "nope"],
    "x": PLACES,
    "y": PLACES,
    "width": SIZES,
    "height": SIZES,
    "angle": [0.001, 0.4, math.pi / 2, math.pi],
    "strokeColor": COLOURS,
    "backgroundColor": COLOURS,
    "fillStyle": ["solid", "hachure", "dots"],
    "strokeWidth": [0.01, 1, 4, 90, -2],
    "strokeStyle": ["dashed", "dotted", "nope"],
    "roughness": [0, 2, 60],
    "opacity": [0, 5, 20, 50, -1, 900],
    "roundness": [None, {"type": 2}, {"type": 3, "value": 900}, {"type": 9}],
    "scale": [[0, 0], [-1, 1], [9, 9]],
    "crop": [{"x": 0, "y": 0, "width": 1, "height": 1, "naturalWidth": 9, "naturalHeight": 9}],
    "fileId": ["nope"],
    "status": ["error"],
    # Not 0: the app then draws the element otherwise each time, and pictures cannot be compared.
    "seed": [7, -3],
    "version": [99],
    "versionNonce": [99],
    "updated": [99],
    "index": ["Zz", "zzzzzzzzzzzzzzzzzzzzzzzzzzz"],
    "isDeleted": [True],
    "locked": [True],
    "link": ["#here"],
    "customData": [{"hidden": True}],
    "groupIds": [["alone"]],
    "name": ["Other"],
    "boundElements": [None, lambda old: (old or [])[::-1]],
    "startBinding": BINDINGS,
    "endBinding": BINDINGS,
    "startArrowhead": HEADS,
    "endArrowhead": HEADS,
    "elbowed": [True],
    "fixedSegments": [[]],
    "startIsSpecial": [True],
    "endIsSpecial": [True],
    "lastCommittedPoint": [[500, 500]],
    "points": [
        lambda old: old[::-1],
        lambda old: [old[0], [1, 1]],
        lambda old: [[x / 3, y / 3] for x, y, *_ in old],
        lambda old: [old[0], [60, -120], old[-1]],
        lambda old: [old[0], [9000, 0], old[-1]],
    ],
    "text": [" ", lambda old: "\n" * 12 + old, lambda old: " " * 90 + old],
    "originalText": ["Other"],
    "fontSize": [0, 2, 9, 36, 300, -20],
    "fontFamily": [1, 3, 999],
    "font": ["1px Virgil"],
    "lineHeight": [0.01, 30, -9],
    "textAlign": ["left", "right", "end"],
    "verticalAlign": ["top", "bottom"],
    "autoResize": [False],
}
# Their values are the ids of other elements.
REFERENCES = {"frameId": "frame", "containerId": "rectangle", "id": "rectangle"}
SETTINGS = {"viewBackgroundColor": COLOURS, "theme": ["dark"], "exportWithDarkMode": [True]}
BOOKKEEPING = ("version", "versionNonce", "updated", "originalText", "autoResize", "groupIds")
PADDING = 24


def changes_for(document):
    """Every single change, as an element's id, a field and a value."""
    elements = json.loads(document)["elements"]
    changes = [(None, key, value) for key, values in SETTINGS.items() for value in values]
    firsts = {element["type"]: element["id"] for element in reversed(elements)}
    for element in elements:
        id = element["id"]
        changes += [(id, "place in the stack", end) for end in (0, len(elements))]
        changes += [(id, key, firsts[kind]) for key, kind in REFERENCES.items() if kind in firsts]
        changes += [(id, key, LEFT_OUT) for key in element if key != "id"]
        for key, values in VALUES.items():
            if key in element or key in ("scale", "font", "customData"):
                changes += [(id, key, v(element[key]) if callable(v) else v) for v in values]
    return changes


def mutant(document, changes):
    drawing = json.loads(document)
    by_id = {element["id"]: element for element in drawing["elements"]}
    for id, key, value in changes:
        if id is None:
            drawing["appState"][key] = value
        elif key == "place in the stack":
            others = [one for one in drawing["elements"] if one is not by_id[id]]
            drawing["elements"] = [*others[:value], by_id[id], *others[value:]]
        elif value is LEFT_OUT:
            by_id[id].pop(key, None)
        else:
            by_id[id][key] = deepcopy(value)
    return json.dumps(drawing).encode()


class ExcalidrawCamera:
    def __init__(self, owner, right, margin=200):
        self._owner = owner
        boxes = [_turned_box(item) for item in items_of("excalidraw", right).values()]
        self._backdrop = Rect.around(boxes).grown(margin)
        self.view = self._backdrop.grown(PADDING)

    def png(self, document):
        """The app crops a picture to what it holds, so a clear box around it all fixes the view."""
        drawing = json.loads(document)
        backdrop = {"id": "backdrop", "type": "rectangle", "opacity": 0} | self._backdrop.as_box()
        drawing["elements"].append(backdrop)
        return self._owner.convert("excalidraw", json.dumps(drawing).encode(), "png").data

    def marks(self, document):
        items, marks = items_of("excalidraw", document), []
        for id, item in items.items():
            box = _turned_box(item)
            if isinstance(item, Arrow):
                ends = [_turned_box(items[end]) for end in (item.source, item.target) if end]
                box = Rect.around([box, *ends]).grown(120)
                marks.append(Mark(id, False, box, tuple(end.grown(50) for end in ends)))
            # A shape that has a label shows by that, with or without an outline.
            elif not isinstance(item, Frame) and not getattr(item, "label", ""):
                marks.append(Mark(id, False, box.grown(30)))
            if isinstance(item, Step | Arrow) and item.label.strip():
                marks.append(Mark(id, True, box.grown(55)))
        return marks

    def without(self, document, mark):
        drawing = json.loads(document)
        own = next(one for one in drawing["elements"] if one.get("id") == mark.id)
        listed = [entry["id"] for entry in own.get("boundElements") or ()]
        labels = [
            one
            for one in drawing["elements"]
            if one.get("type") == "text"
            and (one is own or one.get("containerId") == mark.id or one.get("id") in listed)
        ]
        for element in labels if mark.is_label else [own]:
            element["opacity"] = 0
        return json.dumps(drawing).encode()


def _turned_box(item):
    box, angle = Rect.of(item), getattr(item, "angle", 0)
    cos, sin = abs(math.cos(angle)), abs(math.sin(angle))
    width, height = box.width * cos + box.height * sin, box.width * sin + box.height * cos
    return Rect.at(box.centre[0] - width / 2, box.centre[1] - height / 2, width, height)


def wrongly_passed(world, right, oracle, changes, chance, *, singles, combinations):
    """Of the mutants that pass, has so many drawn. Gives the flaws found, and how many were drawn.

    A change that fails alone is combined too, since one field may mask another from the checker.
    """
    harmless = [one for one in changes if passes(world, mutant(right, [one]))]
    # Most harmless changes are to bookkeeping, so each field gets its turn before any gets two.
    chance.shuffle(harmless)
    turns, ranked = {}, []
    for change in harmless:
        turns[change[1]] = turns.get(change[1], 0) + 1
        ranked.append((change[1] in BOOKKEEPING or change[2] is LEFT_OUT, turns[change[1]], change))
    ranked.sort(key=lambda entry: entry[:2])
    drawn = [[change] for *_, change in ranked[:singles]]
    telling = [change for is_dull, _, change in ranked if not is_dull]
    for _ in range(combinations * 20):
        first = chance.choice(telling)
        kin = [one for one in telling if one[0] == first[0]]
        mixed = [first, *chance.choices(kin, k=2), chance.choice(telling), chance.choice(changes)]
        if len(drawn) < singles + combinations and passes(world, mutant(right, mixed)):
            drawn.append(mixed)
    found = [(one, flaws) for one in drawn if (flaws := oracle.flaws(mutant(right, one)))]
    return found, len(drawn)
