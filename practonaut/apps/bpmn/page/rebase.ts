/** Carries an edit over to a later model. Each element comes whole from the side that changed it. */
import type Modeling from "bpmn-js/lib/features/modeling/Modeling";
import type { Connection } from "bpmn-js/lib/model/Types";
import type ElementRegistry from "diagram-js/lib/core/ElementRegistry";
import { getMid } from "diagram-js/lib/layout/LayoutUtil";
import type { Parts, Patch, Rebased } from "../../page";
import { contentOf, cut, isDrawing, joined, type Piece, type Pieces, referencesOf } from "./pieces";
import { newModeler } from "./workbench";
import { xmlOf } from "./xml";

// How much a side has done to an element. A flow that only follows its step gives way.
const [KEPT, FOLLOWED, CHANGED] = [0, 1, 2];

export async function rebase(edit: Patch, base: Parts, latest: Parts): Promise<Rebased | null> {
  if (base.xml === latest.xml) return { patch: edit, overrides: [] };
  const [old, mine, theirs] = [cutUp(base), cutUp(edit.put), cutUp(latest)];
  const ids = new Set([...theirs.keys(), ...mine.keys(), ...old.keys()]);
  const sides = new Map<string, Pieces>();
  const merged: Pieces = new Map();
  const overrides: string[] = [];
  for (const id of ids) {
    const [byMe, byThem] = [changeOf(id, old, mine), changeOf(id, old, theirs)];
    if (byMe === CHANGED && byThem === CHANGED && differs(id, mine, theirs)) overrides.push(id);
    const side = byMe !== KEPT && byMe >= byThem ? mine : theirs;
    const pieces = side.get(id);
    sides.set(id, side);
    if (pieces) merged.set(id, pieces);
  }
  const pieces = [...merged.values()].flat();
  if (referencesOf(pieces).some((id) => ids.has(id) && !merged.has(id))) return null;
  const adrift = [...sides].filter(([id, side]) => hasMovedEnd(id, side, merged)).map(([id]) => id);
  const xml = joined(pieces);
  if (xml === null) return null;
  return { patch: { put: { xml: await rerouted(xml, adrift) }, removed: [] }, overrides };
}

function cutUp(parts: Parts): Pieces {
  return cut(parts.xml ?? "");
}

function differs(id: string, one: Pieces, other: Pieces, chosen = (_: Piece) => true): boolean {
  return contentOf(one.get(id)?.filter(chosen)) !== contentOf(other.get(id)?.filter(chosen));
}

function hasMovedEnd(id: string, from: Pieces, to: Pieces): boolean {
  const pieces = from.get(id);
  if (!pieces?.some(({ node }) => node.localName === "BPMNEdge")) return false;
  // A data association has its parent as one end.
  const ends = [...referencesOf(pieces), ...pieces.map(({ parent }) => parent ?? "")];
  return ends.some((end) => differs(end, from, to, isDrawing));
}

function changeOf(id: string, old: Pieces, side: Pieces): number {
  if (!differs(id, old, side)) return KEPT;
  const isSame = !differs(id, old, side, (piece) => !isDrawing(piece));
  return isSame && hasMovedEnd(id, old, side) ? FOLLOWED : CHANGED;
}

/** Has the app lead these flows to where their ends are now, and save the model in its own way. */
async function rerouted(xml: string, flows: string[]): Promise<string> {
  const modeler = newModeler();
  try {
    await modeler.importXML(xml);
    for (const id of flows) {
      const flow = modeler.get<ElementRegistry>("elementRegistry").get(id) as
        | Connection
        | undefined;
      if (!flow?.source || !flow.target) continue;
      const [connectionStart, connectionEnd] = [getMid(flow.source), getMid(flow.target)];
      const hints = { connectionStart, connectionEnd, waypoints: [] };
      modeler.get<Modeling>("modeling").layoutConnection(flow, hints);
    }
    return await xmlOf(modeler);
  } finally {
    modeler.destroy();
  }
}
