"""The real bpmn-js as the judge of the checker: what does it paint of each item, and where?"""

import math
from dataclasses import dataclass, field

from practonaut.base.errors import BadInput, Refusal
from practonaut.kinds.diagram.apps import usable_document
from practonaut.kinds.diagram.board.items import of_kind
from practonaut.kinds.diagram.board.polylines import distance_to_line
from practonaut.kinds.diagram.board.rects import Rect
from practonaut.services.checker.kinds.diagram.parsers import read_file
from practonaut.v1.board_pb2 import Arrow, Step
from tests.kinds.diagram.checker.bpmn_changes import changed, changes_of
from tests.kinds.diagram.checker.judged import verdict_on_file

# For each item, its body and its label: the box, and how many pixels plainly change without it.
MEASURE = """async ([svg, ids]) => {
  document.body.innerHTML = svg.slice(svg.indexOf("<svg"));
  const root = document.querySelector("svg");
  const boxOf = (node) => {
    const { x, y, width, height } = node.getBBox();
    const matrix = root.getScreenCTM().inverse().multiply(node.getScreenCTM());
    const [a, b] = [[x, y], [x + width, y + height]]
      .map((p) => new DOMPoint(...p).matrixTransform(matrix));
    return [Math.min(a.x, b.x), Math.min(a.y, b.y), Math.max(a.x, b.x), Math.max(a.y, b.y)];
  };
  const pixels = async ([left, top, right, bottom]) => {
    const [width, height] = [right - left + 8, bottom - top + 8]
      .map((n) => Math.min(Math.ceil(n), 900));
    const copy = root.cloneNode(true);
    copy.setAttribute("viewBox", `${left - 4} ${top - 4} ${width} ${height}`);
    copy.setAttribute("width", width);
    copy.setAttribute("height", height);
    const image = new Image();
    const markup = new XMLSerializer().serializeToString(copy);
    image.src = `data:image/svg+xml,${encodeURIComponent(markup)}`;
    await image.decode();
    const pen = new OffscreenCanvas(width, height).getContext("2d");
    pen.fillStyle = "#fff";
    pen.fillRect(0, 0, width, height);
    pen.drawImage(image, 0, 0);
    return pen.getImageData(0, 0, width, height).data;
  };
  const measure = async (nodes) => {
    if (!nodes.length) return null;
    const box = boxOf(nodes[0]);
    const before = await pixels(box);
    for (const node of nodes) node.style.visibility = "hidden";
    const after = await pixels(box);
    for (const node of nodes) node.style.visibility = "";
    let ink = 0;
    for (let at = 0; at < before.length; at += 4) {
      if ([0, 1, 2].some((c) => Math.abs(before[at + c] - after[at + c]) > 40)) ink++;
    }
    return { box, ink };
  };
  const partsOf = (id) =>
    [...root.querySelectorAll(`[data-element-id="${id}"] > .djs-visual > :not(defs)`)];
  const found = {};
  for (const id of ids) {
    const parts = [...partsOf(`${id}_label`), ...partsOf(id)];
    const texts = parts.filter((one) => one.localName === "text");
    found[id] = {
      body: await measure(parts.filter((one) => one.localName !== "text")),
      label: await measure(texts.filter((one) => one.textContent.trim())),
    };
  }
  return found;
}"""
# An item has vanished when less than this share of its ink is left.
LEFT_OF_A_BODY, LEFT_OF_A_LABEL = 0.3, 0.5
LEAST_INK = 12
OFF_ITS_BOX = 6
OFF_ITS_STEP = 45
OFF_ITS_ITEM = 60
MOST_NEIGHBOURS = 4


@dataclass
class Tally:
    tried: int = 0
    passed: int = 0
    # The passes whose picture is wrong.
    wrong: list[str] = field(default_factory=list)


class Renderer:
    def __init__(self, owner, page, answer):
        self._owner, self._page, self._answer = owner, page, answer
        self._svg = self._drawn(answer)
        self.items = read_file("bpmn", answer).items
        self._measured = {}

    def flaws(self, document, ids):
        """How these items and their neighbours look wrong, which they did not in the answer."""
        items = read_file("bpmn", document).items
        try:
            svg = self._drawn(document)
        except (BadInput, Refusal) as error:
            return [f"the app does not load it: {error}"]
        shown = [one for id in ids for one in (id, *_neighbours(id, items))]
        shown = [id for id in dict.fromkeys(shown) if id in items and id in self.items]
        if unknown := [id for id in shown if id not in self._measured]:
            self._measured |= self._page.evaluate(MEASURE, [self._svg, unknown])
        now = self._page.evaluate(MEASURE, [svg, shown])
        found = [f"{id} is not drawn" for id in items if _is_lost(id, svg, self._svg, self.items)]
        for id in shown:
            old = set(_misplacements(id, self._measured[id], self.items))
            flaws = [*_losses(self._measured[id], now[id]), *_misplacements(id, now[id], items)]
            found += [f"{id} {flaw}" for flaw in flaws if flaw not in old]
        return found

    def _drawn(self, document):
        return self._owner.convert("bpmn", document, "svg").data.decode()


def try_changes(world, renderer, answer, ids, chance, *, singles=None, pairs=0):
    """Judges each change, or so many of them, and has the app draw those that pass."""
    changes = []
    for id in ids:
        others = [other for other in renderer.items if other != id]
        changes += changes_of(answer, id, chance.sample(others, 3))
    tally = Tally()
    harmless = []
    unchanged = changed(answer, [])

    def judge(some):
        document = changed(answer, some)
        if document == unchanged:
            return False
        tally.tried += 1
        if not passes(world, document):
            return False
        tally.passed += 1
        if flaws := renderer.flaws(document, [change.id for change in some]):
            tally.wrong.append(f"{[change.name for change in some]}: {flaws}")
        return True

    for change in chance.sample(changes, min(singles or len(changes), len(changes))):
        if judge([change]):
            harmless.append(change)
    # What fails alone mostly fails in company too, so most come from the harmless ones.
    for _ in range(pairs):
        judge([*chance.sample(harmless, 2), chance.choice(chance.choice([harmless, changes]))])
    return tally


def passes(world, document):
    try:
        return verdict_on_file(world, usable_document("bpmn", document)).passed
    except BadInput:
        return False


def _is_lost(id, svg, answer_svg, answer_items):
    mark = f'data-element-id="{id}"'
    return mark not in svg and (mark in answer_svg or id not in answer_items)


def _neighbours(id, items):
    if id not in items:
        return []
    around = Rect.of(items[id])
    near = [one for one in items.values() if one.id != id and around.touches(Rect.of(one), 60)]
    near.sort(key=lambda one: math.dist(Rect.of(one).centre, around.centre))
    return [one.id for one in near[:MOST_NEIGHBOURS]]


def _losses(before, now):
    for part, share in ("body", LEFT_OF_A_BODY), ("label", LEFT_OF_A_LABEL):
        was, ink = ((one[part] or {"ink": 0})["ink"] for one in (before, now))
        # A flow may take a shorter way.
        if was > LEAST_INK and ink < share * min(was, _most_ink(part, now)):
            yield f"has lost its {part}"


def _most_ink(part, measured):
    if part == "label" or not measured["body"]:
        return math.inf
    box = Rect(*measured["body"]["box"])
    return max(LEAST_INK, 2 * (box.width + box.height))


def _misplacements(id, measured, items):
    item = items[id]
    if measured["body"]:
        box = Rect(*measured["body"]["box"])
        if isinstance(item, Arrow):
            tips = _line(item)[0], _line(item)[-1]
            for end, tip in zip((item.source, item.target), tips, strict=True):
                if Rect.of(items[end]).distance_to(tip) > OFF_ITS_STEP:
                    yield f"ends away from {end}"
        if max(abs(a - b) for a, b in zip(box, Rect.of(item), strict=True)) > OFF_ITS_BOX:
            yield "is drawn elsewhere than the board says"
    if measured["label"]:
        label = Rect(*measured["label"]["box"])
        own = _distance(item, label.centre)
        rivals = of_kind(items, type(item)) if isinstance(item, Arrow | Step) else []
        rivals = [one for one in rivals if _distance(one, Rect.of(item).centre) > 10]
        if own > OFF_ITS_ITEM + max(label.width, label.height) / 2:
            yield "has its label far away"
        elif own > 30 and any(_distance(one, label.centre) < own - 20 for one in rivals):
            yield "has its label at another item"


def _distance(item, point):
    if isinstance(item, Arrow):
        return distance_to_line(_line(item), point)
    return Rect.of(item).distance_to(point)


def _line(arrow):
    return list(zip(arrow.points[0::2], arrow.points[1::2], strict=True))
