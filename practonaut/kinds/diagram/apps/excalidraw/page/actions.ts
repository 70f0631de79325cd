/** Each semantic action, in terms of the functions that the editor's own gestures call. */
import {
  bindOrUnbindLinearElement,
  dragSelectedElements,
  getDefaultRoundnessTypeForElement,
  LinearElementEditor,
  newArrowElement,
  newElement,
  newFrameElement,
  newTextElement,
  refreshTextDimensions,
  resizeSingleElement,
  ShapeCache,
  updateBoundElements,
} from "excalidraw:internals";
import { mutateElement } from "@excalidraw/excalidraw";
import type { ExcalidrawFrameElement } from "@excalidraw/excalidraw/element/types";
import type { PointerDownState } from "@excalidraw/excalidraw/types";
import { type Box, middleOf } from "../../page";
import { type Arrow, type Drawing, ENDS, type Step, withFreshWidths } from "./drawing";
import type { Element } from "./parts";

type Shape = "rectangle" | "ellipse" | "diamond";
type Point = Arrow["points"][number];
type End = (typeof ENDS)[number];

interface Route {
  id: string;
  points: number[];
}

/** Every parameter of every action. Those that an action lacks, it does not read. */
export interface Params extends Box {
  id: string;
  ids: string[];
  members?: string[];
  label?: string;
  name: string;
  shape?: Shape | "text";
  stroke?: string;
  fill?: string;
  frame?: string;
  heads?: End | "both" | "none";
  from: string;
  to: string;
  end: End;
  target: string;
  arrangement?: { moves?: Params[]; routes?: Route[] };
}

const STROKE = "#1e1e1e";
const ARROW_GAP = 5;
// How far each further arrow between the same two steps is aimed off their centres.
const FAN = [0, 0.4, -0.4, 0.8, -0.8];

function move(drawing: Drawing, { id, x, y, frame = "" }: Params): void {
  const step = drawing.get(id);
  const arrows = drawing.arrowsAt(step);
  const loops = arrows.filter((a) => a.startBinding?.elementId === a.endBinding?.elementId);
  const start = { originalElements: new Map() } as PointerDownState;
  const offset = { x: x - step.x, y: y - step.y };
  dragSelectedElements(start, [step, ...loops], offset, drawing.scene, { x: 0, y: 0 }, null);
  // A drag re-aims only the near end, so a straight arrow's route would depend on the order of moves.
  for (const arrow of arrows.filter(
    (a) => a.points.length === 2 && !a.elbowed && !loops.includes(a),
  )) {
    const ends = ENDS.flatMap(
      (end) => drawing.map.get(arrow[`${end}Binding`]?.elementId ?? "") ?? [],
    );
    aim(drawing, arrow, [...ends, ...ends] as Step[]);
  }
  recentreStrayEnds(drawing, step, arrows);
  drawing.setFrame([step], frame);
  // A frame clips the arrows that it holds.
  drawing.setFrame(
    arrows.filter((arrow) => arrow.frameId !== step.frameId),
    "",
  );
}

function remove(drawing: Drawing, { id }: Params): void {
  drawing.arrowsAt(drawing.get(id));
  drawing.command("deleteSelectedElements", [id]);
}

/** Runs a change, and has the step's arrows follow if that changed its outline. */
function reshaping(drawing: Drawing, step: Step, change: () => void): void {
  const outline = () => [step.type, step.x, step.y, step.width, step.height].join();
  const before = outline();
  const arrows = drawing.arrowsAt(step);
  change();
  if (outline() === before) return;
  updateBoundElements(step, drawing.map);
  recentreStrayEnds(drawing, step, arrows);
}

/** The app leaves an end behind if its off-centre aim now misses the step. This centres the aim. */
function recentreStrayEnds(drawing: Drawing, step: Step, arrows: Arrow[]): void {
  for (const arrow of arrows.filter(({ elbowed }) => !elbowed)) {
    for (const end of ENDS) {
      const binding = arrow[`${end}Binding`];
      const [x = 0, y = 0] = arrow.points.at(end === "start" ? 0 : -1) ?? [];
      if (binding?.elementId !== step.id) continue;
      if (gapTo(step, arrow.x + x, arrow.y + y) <= binding.gap + 1) continue;
      mutateElement(arrow, { [`${end}Binding`]: { ...binding, focus: 0 } });
      aim(drawing, arrow, [step]);
    }
  }
}

/** At least how far a point lies outside the step's outline, were the step not turned. */
function gapTo(step: Step, x: number, y: number): number {
  const middle = middleOf(step);
  const [across, down] = [Math.abs(x - middle.x), Math.abs(y - middle.y)];
  const [a, b] = [step.width / 2, step.height / 2];
  const toBox = Math.max(across - a, down - b);
  if (step.type === "diamond") {
    return Math.max(toBox, (across * b + down * a - a * b) / Math.hypot(a, b));
  }
  if (step.type === "ellipse") {
    return Math.max(toBox, (Math.hypot(across / a, down / b) - 1) * Math.min(a, b));
  }
  return toBox;
}

/** Binds an end that lies at the step's centre, and has the app pull it out to the outline. */
function bind(drawing: Drawing, arrow: Arrow, ends: Partial<Record<End, Step>>, fan = 0): void {
  bindOrUnbindLinearElement(
    arrow,
    ends.start ?? "keep",
    ends.end ?? "keep",
    drawing.map,
    drawing.scene,
  );
  for (const end of ENDS) {
    const binding = arrow[`${end}Binding`];
    if (!ends[end] || !binding || arrow.elbowed) continue;
    const focus = end === "start" ? fan : 0 - fan;
    mutateElement(arrow, { [`${end}Binding`]: { ...binding, focus, gap: ARROW_GAP } });
  }
  aim(drawing, arrow, Object.values(ends));
}

/** Has the app put the arrow's end on each step's outline, and leave the steps' other arrows. */
function aim(drawing: Drawing, arrow: Arrow, steps: Step[]): void {
  const boundElements = [{ type: "arrow" as const, id: arrow.id }];
  for (const step of steps) updateBoundElements({ ...step, boundElements }, drawing.map);
}

function hasHead(heads: Params["heads"], end: End): boolean {
  return heads === end || heads === "both";
}

type Action = (drawing: Drawing, params: Params) => void;

/** The action, with the moves and routes that the host has chosen to go with it. */
function arranged(action: Action): Action {
  return (drawing, params) => {
    for (const one of params.arrangement?.moves ?? []) move(drawing, one);
    action(drawing, params);
    for (const one of params.arrangement?.routes ?? []) follow(drawing, one);
  };
}

function follow(drawing: Drawing, route: Route): void {
  const arrow = drawing.get<Arrow>(route.id);
  const isStraight = route.points.length === 4;
  // The app finds an elbow arrow's way by itself.
  if (arrow.elbowed || (isStraight && arrow.points.length === 2)) return;
  const [x = 0, y = 0] = route.points;
  const points = route.points.flatMap((across, at) =>
    at % 2 ? [] : [[across - x, (route.points[at + 1] ?? 0) - y]],
  ) as Point[];
  // A curve through the same points would swing out, over what the route avoids.
  const roundness = isStraight ? arrow.roundness : null;
  mutateElement(arrow, { x, y, points, roundness, angle: 0 as Arrow["angle"] });
  const [start, end] = ENDS.map((at) => drawing.get(arrow[`${at}Binding`]?.elementId ?? ""));
  for (const at of ENDS) {
    const binding = { ...arrow[`${at}Binding`], focus: 0, gap: ARROW_GAP };
    mutateElement(arrow, { [`${at}Binding`]: binding });
  }
  aim(drawing, arrow, [start, end] as Step[]);
  drawing.fitLabel(arrow);
}

export const ACTIONS: Record<string, Action> = {
  add_step(drawing, { shape = "rectangle", label = "", x, y, width, height, ...style }) {
    const common = { x, y, strokeColor: style.stroke || STROKE, frameId: style.frame || null };
    if (shape === "text") {
      drawing.scene.insertElement(newTextElement({ ...common, text: label }));
      return;
    }
    const step = newElement({
      ...common,
      type: shape,
      width,
      height,
      backgroundColor: style.fill || "transparent",
      roundness: getDefaultRoundnessTypeForElement({ type: shape } as Element),
    });
    drawing.scene.insertElement(step);
    drawing.setLabel(step, label);
  },

  rename_step(drawing, { id, label = "" }) {
    const step = drawing.get(id);
    reshaping(drawing, step, () => {
      if (step.type !== "text") return drawing.setLabel(step, label);
      const fitted = refreshTextDimensions(withFreshWidths(step), null, drawing.map, label);
      mutateElement(step, { originalText: label, ...fitted });
    });
  },

  move_step: move,
  set_frame: arranged(move),

  resize_step(drawing, params) {
    const step = drawing.get(params.id);
    const original = { ...step };
    const label = drawing.labelOf(step);
    if (label) withFreshWidths(label);
    drawing.arrowsAt(step);
    resizeSingleElement(
      params.width,
      params.height,
      step,
      original,
      drawing.map,
      drawing.map,
      "se",
    );
    // The handle shifts a rotated step, and its label may have grown it after its arrows followed.
    move(drawing, { ...params, x: original.x, y: original.y });
  },

  set_style(drawing, { id, shape, stroke, fill, heads }) {
    if (shape) {
      const step = drawing.get(id);
      const roundness =
        step.roundness && getDefaultRoundnessTypeForElement({ type: shape } as Element);
      // This version of the app has no command that changes a shape.
      reshaping(drawing, step, () => {
        mutateElement(step as Element, { type: shape, roundness } as Partial<Element>);
        ShapeCache.delete(step);
        drawing.fitLabel(step);
      });
    }
    if (stroke !== undefined) {
      drawing.command("changeStrokeColor", [id], { currentItemStrokeColor: stroke || STROKE });
    }
    if (fill !== undefined) {
      const value = { currentItemBackgroundColor: fill || "transparent" };
      drawing.command("changeBackgroundColor", [id], value);
    }
    for (const position of heads ? ENDS : []) {
      const type = hasHead(heads, position)
        ? (drawing.get<Arrow>(id)[`${position}Arrowhead`] ?? "arrow")
        : null;
      drawing.command("changeArrowhead", [id], { position, type });
    }
  },

  delete_step: remove,
  disconnect: remove,
  delete_frame: remove,

  connect: arranged((drawing, { from, to, label = "", heads }) => {
    const start = drawing.get(from);
    const end = drawing.get(to);
    const { x, y } = middleOf(start);
    const { x: endX, y: endY } = middleOf(end);
    const listed = new Set(end.boundElements?.map(({ id }) => id));
    const between = start.boundElements?.filter(({ id }) => listed.has(id)).length ?? 0;
    const arrow = newArrowElement({
      type: "arrow",
      x,
      y,
      points: [
        [0, 0],
        [endX - x, endY - y],
      ] as Point[],
      roundness: { type: 2 },
      startArrowhead: hasHead(heads, "start") ? "arrow" : null,
      endArrowhead: hasHead(heads, "end") ? "arrow" : null,
    });
    drawing.scene.insertElement(arrow);
    bind(drawing, arrow, { start, end }, FAN[between % FAN.length]);
    drawing.setLabel(arrow, label);
  }),

  label_arrow: arranged((drawing, { id, label = "" }) => {
    drawing.setLabel(drawing.get(id), label);
  }),

  reconnect_end: arranged((drawing, { id, end, target }) => {
    const arrow = drawing.get<Arrow>(id);
    const step = drawing.get(target);
    drawing.repairBindings(arrow);
    const loose = (at: End) => (at === end ? null : "keep");
    bindOrUnbindLinearElement(arrow, loose("start"), loose("end"), drawing.map, drawing.scene);
    const { x, y } = middleOf(step);
    // An elbow arrow keeps the spot that it is dropped on, so it is dropped beside the outline.
    const side = arrow.elbowed ? Math.sign(arrow.x - x || 1) * (step.width / 2 + ARROW_GAP) : 0;
    const point = LinearElementEditor.pointFromAbsoluteCoords(
      arrow,
      [x + side, y] as never,
      drawing.map,
    );
    const index = end === "start" ? 0 : arrow.points.length - 1;
    LinearElementEditor.movePoints(arrow, [{ index, point }]);
    bind(drawing, arrow, { [end]: step });
    // If both ends were on one step, unbinding one has taken the arrow off that step's list.
    drawing.repairBindings(arrow);
  }),

  add_frame(drawing, { name, x, y, width, height, members = [] }) {
    const frame = newFrameElement({ name: name || undefined, x, y, width, height });
    drawing.scene.insertElement(frame);
    drawing.setFrame(
      members.map((id) => drawing.get(id)),
      frame.id,
    );
  },

  rename_frame(drawing, { id, name }) {
    mutateElement(drawing.get<ExcalidrawFrameElement>(id), { name: name || null });
  },

  group_steps(drawing, { ids }) {
    const members = ids.map((id) => drawing.get<Element>(id));
    const frames = new Set(members.flatMap((one) => (one.type === "arrow" ? [] : [one.frameId])));
    // An arrow or a label in another frame must not have the app eject the steps from theirs.
    const labels = members.flatMap((one) => drawing.labelOf(one) ?? []);
    for (const one of frames.size === 1 ? [...members, ...labels] : []) {
      mutateElement(one, { frameId: [...frames][0] });
    }
    drawing.command("group", ids);
  },

  ungroup(drawing, { id }) {
    drawing.command("ungroup", [], null, { selectedGroupIds: { [id]: true } });
  },
};
