/** Carries an edit over to a later model. An element's place and its meaning merge apart. */
import type Modeling from "bpmn-js/lib/features/modeling/Modeling";
import type { Connection } from "bpmn-js/lib/model/Types";
import type ElementRegistry from "diagram-js/lib/core/ElementRegistry";
import { getMid } from "diagram-js/lib/layout/LayoutUtil";
import type { Parts, Patch, Rebased } from "../../page";
import { contentOf, cut, isDrawing, joined, type Piece, type Pieces, referencesOf } from "./pieces";
import { newModeler } from "./workbench";
import { xmlOf } from "./xml";

/** How much a side has done. What only follows a step or a name gives way. */
enum Change {
  None,
  Followed,
  Made,
}

/** Picks some of an element's pieces. */
type Aspect = (piece: Piece) => boolean;

const whole: Aspect = () => true;
const place: Aspect = (piece) => isDrawing(piece) || piece.node.localName === "flowNodeRef";
const meaning: Aspect = (piece) => !place(piece);

export function changesNothing(edit: Patch, base: Parts): boolean {
  const old = cutUp(base);
  const now = cutUp({ ...base, ...edit.put });
  return [...old.keys(), ...now.keys()].every((id) => !differs(id, old, now, whole));
}

export async function rebase(edit: Patch, base: Parts, latest: Parts): Promise<Rebased | null> {
  if (base.xml === latest.xml) return { patch: edit, overrides: [] };
  const old = cutUp(base);
  const mine = cutUp(edit.put);
  const theirs = cutUp(latest);
  const ids = new Set([...theirs.keys(), ...mine.keys(), ...old.keys()]);
  const placedBy = new Map<string, Pieces>();
  const merged: Pieces = new Map();
  const overrides = new Set<string>();
  for (const id of ids) {
    const isEverywhere = old.has(id) && mine.has(id) && theirs.has(id);
    for (const aspect of isEverywhere ? [meaning, place] : [whole]) {
      const byMe = changeOf(id, old, mine, aspect);
      const byThem = changeOf(id, old, theirs, aspect);
      const isByBoth = byMe === Change.Made && byThem === Change.Made;
      if (isByBoth && differs(id, mine, theirs, aspect)) overrides.add(id);
      const side = byMe !== Change.None && byMe >= byThem ? mine : theirs;
      const pieces = side.get(id)?.filter(aspect);
      if (pieces) merged.set(id, [...(merged.get(id) ?? []), ...pieces]);
      if (aspect !== meaning) placedBy.set(id, side);
    }
  }
  const pieces = [...merged.values()].flat();
  if (referencesOf(pieces).some((id) => ids.has(id) && !merged.has(id))) return null;
  const toReroute = [...placedBy]
    .filter(([id, side]) => hasMovedEnd(id, side, merged))
    .map(([id]) => id);
  const xml = joined(pieces);
  if (xml === null) return null;
  const put = { xml: await rerouted(xml, toReroute) };
  return { patch: { put, removed: [] }, overrides: [...overrides] };
}

function cutUp(parts: Parts): Pieces {
  return cut(parts.xml ?? "");
}

function differs(id: string, one: Pieces, other: Pieces, aspect: Aspect): boolean {
  return contentOf(one.get(id)?.filter(aspect)) !== contentOf(other.get(id)?.filter(aspect));
}

function hasMovedEnd(id: string, from: Pieces, to: Pieces): boolean {
  const pieces = from.get(id);
  if (!pieces?.some(({ node }) => node.localName === "BPMNEdge")) return false;
  // A data association has its parent as one end.
  const ends = [...referencesOf(pieces), ...pieces.map(({ parent }) => parent ?? "")];
  return ends.some((end) => differs(end, from, to, isDrawing));
}

function changeOf(id: string, old: Pieces, side: Pieces, aspect: Aspect): Change {
  if (!differs(id, old, side, aspect)) return Change.None;
  const follows = differs(id, old, side, meaning)
    ? aspect === place && placeOf(old.get(id)) === placeOf(side.get(id))
    : hasMovedEnd(id, old, side);
  return follows ? Change.Followed : Change.Made;
}

/** Leaves out the box of its label, which a new name changes too. */
function placeOf(pieces: Piece[] = []): string {
  const bare = pieces.filter(place).map((piece) => {
    const node = piece.node.cloneNode(true) as Element;
    node.querySelector("BPMNLabel")?.remove();
    return { ...piece, node };
  });
  return contentOf(bare);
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
      const connectionStart = getMid(flow.source);
      const connectionEnd = getMid(flow.target);
      const hints = { connectionStart, connectionEnd, waypoints: [] };
      modeler.get<Modeling>("modeling").layoutConnection(flow, hints);
    }
    return await xmlOf(modeler);
  } finally {
    modeler.destroy();
  }
}
