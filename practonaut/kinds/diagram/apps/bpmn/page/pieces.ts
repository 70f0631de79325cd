/** A model's XML, cut into the pieces that belong to each element, and joined again. */

/** An XML element without the children that are pieces themselves. */
export interface Piece {
  key: string;
  parent: string | null;
  node: Element;
}

/** By the id of the element that they define, draw or list. */
export type Pieces = Map<string, Piece[]>;

const LISTINGS = ["incoming", "outgoing", "flowNodeRef"];
const DRAWINGS = ["BPMNShape", "BPMNEdge"];
// These hold elements, and need have no id.
const HOLDERS = ["BPMNDiagram", "BPMNPlane", "laneSet", "childLaneSet"];

export function cut(xml: string): Pieces {
  const root = new DOMParser().parseFromString(xml, "text/xml").documentElement;
  const drawn = new Set(Array.from(root.querySelectorAll(DRAWINGS.join()), subjectOf));
  const pieces: Pieces = new Map();
  const add = (node: Element, key: string, parent: string | null, owner: string) => {
    pieces.set(owner, [...(pieces.get(owner) ?? []), { key, parent, node }]);
    for (const child of Array.from(node.children)) {
      const subject = subjectOf(child);
      if (!(subject || child.id || HOLDERS.includes(child.localName))) continue;
      const name = child.id || `${key} ${child.localName} ${subject}`;
      const isDetail = drawn.has(owner) && !drawn.has(name);
      add(node.removeChild(child), name, key, subject || (isDetail ? owner : name));
    }
  };
  add(root, "", null, "");
  return pieces;
}

/** The XML, or null if a piece has lost its parent. It uses the pieces up. */
export function joined(pieces: Piece[]): string | null {
  const nodes = new Map(pieces.map(({ key, node }) => [key, node]));
  for (const { parent, node } of pieces) {
    if (parent !== null && !nodes.get(parent)?.appendChild(node)) return null;
  }
  return new XMLSerializer().serializeToString(nodes.get("") as Element);
}

export function isDrawing({ node }: Piece): boolean {
  return DRAWINGS.includes(node.localName);
}

/** The ids that an element's pieces point to. */
export function referencesOf(pieces: Piece[] = []): string[] {
  return pieces.flatMap(({ node }) =>
    [...node.attributes, ...node.children]
      .filter(({ localName }) => /Ref$|^default$/.test(localName))
      .map(({ textContent }) => textContent.trim()),
  );
}

/** Equal for pieces that say the same. */
export function contentOf(pieces: Piece[] = []): string {
  const contents = pieces.map(({ parent, node }) => {
    const attributes = Array.from(node.attributes, ({ name, value }) => `${name}=${value}`);
    const inner = Array.from(node.children, (child) => child.outerHTML);
    const own = attributes.filter((attribute) => !attribute.startsWith("xmlns"));
    return JSON.stringify([parent, node.localName, own, inner, node.textContent.trim()]);
  });
  return contents.sort().join();
}

function subjectOf(node: Element): string {
  if (LISTINGS.includes(node.localName)) return node.textContent.trim();
  return (DRAWINGS.includes(node.localName) && node.getAttribute("bpmnElement")) || "";
}
