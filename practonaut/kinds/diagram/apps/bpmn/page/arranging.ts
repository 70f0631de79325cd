/** Carries out the moves and routes that the host has chosen to go with an action. */
import type BaseModeler from "bpmn-js/lib/BaseModeler";
import type Modeling from "bpmn-js/lib/features/modeling/Modeling";
import type { Connection, Shape } from "bpmn-js/lib/model/Types";
import { getExternalLabelMid } from "bpmn-js/lib/util/LabelUtil";
import type ElementRegistry from "diagram-js/lib/core/ElementRegistry";

export interface Arrangement {
  provisional?: boolean;
  moves?: { id: string; x: number; y: number }[];
  routes?: { id: string; points: number[] }[];
}

/** Each step stays in its pool or sub-process, so there is no rule to ask. */
export function makeMoves(modeler: BaseModeler, { moves = [] }: Arrangement = {}): void {
  const modeling = modeler.get<Modeling>("modeling");
  for (const { id, x, y } of moves) {
    const shape = modeler.get<ElementRegistry>("elementRegistry").get(id) as Shape;
    const delta = { x: x - shape.x, y: y - shape.y };
    modeling.moveElements([shape], delta, shape.parent as Shape, { autoResize: false } as never);
  }
}

export function followRoutes(modeler: BaseModeler, { routes = [] }: Arrangement = {}): void {
  const modeling = modeler.get<Modeling>("modeling");
  for (const { id, points } of routes) {
    const flow = modeler.get<ElementRegistry>("elementRegistry").get(id) as Connection;
    const waypoints = points.flatMap((x, at) =>
      at % 2 ? [] : [{ x: Math.round(x), y: Math.round(points[at + 1] ?? 0) }],
    );
    modeling.updateWaypoints(flow, waypoints);
    // The app would keep the label at its distance from a stretch that may be gone.
    const label = flow.label as Shape | undefined;
    if (!label) continue;
    const middle = getExternalLabelMid(flow);
    modeling.moveShape(label, {
      x: Math.round(middle.x - label.x - label.width / 2),
      y: Math.round(middle.y - label.y - label.height / 2),
    });
  }
}
