/**
 * Keeps the labels outside of shapes readable. The app moves a label out of a new flow's way with
 * no regard for what else is there, and the host does not know where labels lie.
 */
import type BaseModeler from "bpmn-js/lib/BaseModeler";
import type Modeling from "bpmn-js/lib/features/modeling/Modeling";
import type { Connection, Element, Label, Shape } from "bpmn-js/lib/model/Types";
import { isHorizontal } from "bpmn-js/lib/util/DiUtil";
import { is } from "bpmn-js/lib/util/ModelUtil";
import type ElementRegistry from "diagram-js/lib/core/ElementRegistry";
import { isConnection, isLabel } from "diagram-js/lib/util/ModelUtil";
import type { Point, Rect } from "diagram-js/lib/util/Types";
import { middleOf } from "../../page";

const GAP = 4;
// Costs, in square pixels of a label that are covered.
const CROSSED_BY_A_FLOW = 60;
const NEARER_TO_ANOTHER = 600;
const NEARLY_AS_NEAR = 30;
// Another flow should be further from a flow's label by so much.
const AMPLE_LEAD = 12;
// A label this close to its own shape is not taken for another's.
const CLOSE = 24;
// A name that runs this close along a flow with no label is taken for that flow's.
const BESIDE = 16;
// The strip of a pool or a lane that holds its name.
const HEADER = 30;
const SIDES = [0, 1, -1];

/** Makes the change, and finds a clear place for each label that it has moved or left unclear. */
export function keepingLabelsClear(
  modeler: BaseModeler,
  change: () => void,
  { onlyNew = false } = {},
): void {
  const registry = modeler.get<ElementRegistry>("elementRegistry");
  const shown = () => registry.filter((one) => !!one.parent && !one.hidden) as Element[];
  const before = new Map(shown().map((one) => [one, { x: one.x, y: one.y }]));
  change();
  const elements = shown();
  const boxes = elements.filter((one) => !isConnection(one)) as Shape[];
  const moved = boxes.filter((one) => one.x !== before.get(one)?.x || one.y !== before.get(one)?.y);
  // A new branch may share the stretch that has another's label.
  const flows = elements.filter((one) => isConnection(one) && !before.has(one)) as Connection[];
  const branches = new Set<unknown>(flows.flatMap((flow) => flow.source?.outgoing ?? []));
  for (const label of boxes.filter(isLabel) as Label[]) {
    const isAffected = branches.has(label.labelTarget) || moved.some((one) => overlap(one, label));
    if (!isAffected || is(label, "bpmn:Group")) continue;
    if (onlyNew && before.has(label)) continue;
    const costAt = costsFor(label, elements);
    if (!costAt(label)) continue;
    let best: Point = label;
    for (const place of placesAround(label)) {
      if (costAt(place) < costAt(best)) best = place;
    }
    const delta = { x: Math.round(best.x - label.x), y: Math.round(best.y - label.y) };
    if (delta.x || delta.y) modeler.get<Modeling>("modeling").moveShape(label, delta);
  }
}

/** What it would cost to have the label's top left corner at a point. */
function costsFor(label: Label, elements: Element[]): (corner: Point) => number {
  const owner = label.labelTarget as Element;
  const own = boxesOf(owner);
  const stretches = elements.filter(isConnection).flatMap((one) => boxesOf(one as Element));
  const others = (elements.filter((one) => !isConnection(one) && one !== label) as Shape[]).filter(
    (one) => !isArea(one),
  );
  const taken = [...others, ...elements.flatMap(headersOf)];
  const rivals = isConnection(owner)
    ? elements.filter((one) => isConnection(one) && one !== owner).flatMap(boxesOf)
    : others.filter((one) => !isLabel(one) && one !== owner.host);
  const bare = elements.filter((one) => isConnection(one) && !one.label).flatMap(boxesOf);
  // On a stretch that two flows share, a label could be either's.
  const margin = isConnection(owner) ? GAP : 0;
  return ({ x, y }) => {
    const box = { x, y, width: label.width, height: label.height };
    const middle = middleOf(box);
    const nearest = (boxes: Rect[]) => Math.min(...boxes.map((one) => distance(middle, one)));
    const isClose = !isConnection(owner) && nearest(own) <= CLOSE;
    const lead = nearest(rivals) - nearest(own);
    const isAstray =
      (!isClose && lead < margin) ||
      (!isConnection(owner) && bare.some((one) => underlines(one, box, owner as Shape)));
    const isInFork = isConnection(owner) && lead < AMPLE_LEAD;
    const doubt = isAstray ? NEARER_TO_ANOTHER : isInFork ? NEARLY_AS_NEAR : 0;
    const covered = taken.reduce((sum, one) => sum + overlap(box, one), 0);
    const crossings = stretches.filter((one) => overlap(box, one)).length;
    return covered + CROSSED_BY_A_FLOW * crossings + doubt;
  };
}

/** Whether a stretch runs close along a name that is off to one side of its shape. */
function underlines(stretch: Rect, name: Rect, shape: Rect): boolean {
  const middle = middleOf(name);
  const isCentred = Math.abs(middleOf(shape).x - middle.x) <= name.width / 2;
  const isAlong = Math.abs(middleOf(stretch).x - middle.x) <= (stretch.width - name.width / 2) / 2;
  return !isCentred && isAlong && distance(middle, stretch) <= name.height / 2 + BESIDE;
}

/** Top left corners, at the sides and corners of its shape, or of each stretch of its flow. */
function placesAround(label: Label): Point[] {
  return boxesOf(label.labelTarget as Element).flatMap((box) => {
    const middle = middleOf(box);
    const [across, down] = [(box.width + label.width) / 2, (box.height + label.height) / 2];
    const centres = SIDES.flatMap((column) =>
      SIDES.filter((row) => row || column).flatMap((row) => {
        const y = middle.y + row * (down + GAP);
        const clear = { x: middle.x + column * (across + GAP), y };
        // Above or below, it need only clear a flow that meets the shape's middle.
        return row ? [{ x: middle.x + column * (label.width / 2 + GAP), y }, clear] : [clear];
      }),
    );
    return centres.map(({ x, y }) => ({ x: x - label.width / 2, y: y - label.height / 2 }));
  });
}

/** A shape's box, or one around each stretch of a flow. */
function boxesOf(element: Element): Rect[] {
  if (!isConnection(element)) return [element as Shape];
  const points = (element as Connection).waypoints;
  return points.slice(1).map((end, at) => {
    const start = points[at] ?? end;
    return {
      x: Math.min(start.x, end.x),
      y: Math.min(start.y, end.y),
      width: Math.abs(start.x - end.x) || 1,
      height: Math.abs(start.y - end.y) || 1,
    };
  });
}

function headersOf(element: Element): Rect[] {
  if (!is(element, "bpmn:Participant") && !is(element, "bpmn:Lane")) return [];
  const { x, y, width, height } = element as Shape;
  return [
    isHorizontal(element) ? { x, y, width: HEADER, height } : { x, y, width, height: HEADER },
  ];
}

/** Whether other things are meant to lie on it. */
function isArea(shape: Shape): boolean {
  const kinds = ["bpmn:Participant", "bpmn:Lane", "bpmn:Group"];
  const isOpen = is(shape, "bpmn:SubProcess") && !shape.collapsed;
  return !isLabel(shape) && (isOpen || kinds.some((kind) => is(shape, kind)));
}

function overlap(one: Rect, other: Rect): number {
  const width = Math.min(one.x + one.width, other.x + other.width) - Math.max(one.x, other.x);
  const height = Math.min(one.y + one.height, other.y + other.height) - Math.max(one.y, other.y);
  return Math.max(0, width) * Math.max(0, height);
}

function distance({ x, y }: Point, box: Rect): number {
  const across = Math.max(box.x - x, 0, x - box.x - box.width);
  return Math.hypot(across, Math.max(box.y - y, 0, y - box.y - box.height));
}
