/** The page as it is rendered: through shadow roots, slots and frames of the same origin. */

// `instanceof` does not work across frames.
export const isElement = (node: Node): node is HTMLElement => node.nodeType === Node.ELEMENT_NODE;
export const isText = (node: Node): node is Text => node.nodeType === Node.TEXT_NODE;
export const isFrame = (element: Element): element is HTMLIFrameElement =>
  element.localName === "iframe" || element.localName === "frame";
export const isInput = (element: Element): element is HTMLInputElement =>
  element.localName === "input";
export const isSelect = (element: Element): element is HTMLSelectElement =>
  element.localName === "select";

export const collapsed = (text: string): string => text.replace(/[\s\u200b]+/g, " ").trim();

// biome-ignore lint/performance/useDomNodeTextContent: only what is shown is wanted
export const shownText = (element: HTMLElement): string => element.innerText ?? "";

/** Calls `listen` now, and again after `document.open()`, which drops a window's listeners. */
export function keepListening(listen: () => void): void {
  listen();
  new MutationObserver(listen).observe(document, { childList: true });
}

export function childrenOf(element: Element): Iterable<Node> {
  if (element.shadowRoot) return element.shadowRoot.childNodes;
  if (element.localName === "slot") {
    const assigned = (element as HTMLSlotElement).assignedNodes();
    if (assigned.length) return assigned;
  }
  return element.childNodes;
}

export function parentOf(element: Element): HTMLElement | null {
  const parent = element.assignedSlot ?? element.parentElement;
  return (parent ?? (element.parentNode as ShadowRoot | null)?.host ?? null) as HTMLElement | null;
}

/** The element itself, and then those around it in its document. */
export function* outwardsFrom(element: Element | null): Generator<HTMLElement> {
  for (let one = element; one; one = parentOf(one)) yield one as HTMLElement;
}

export function contains(outer: Element, inner: Element): boolean {
  for (const one of outwardsFrom(inner)) if (one === outer) return true;
  return false;
}

// An element's own `labels` searches the whole document each time.
let labelsByRoot = new WeakMap<Node, Map<Element | null, HTMLLabelElement[]>>();

export function forgetLabels(): void {
  labelsByRoot = new WeakMap();
}

export function labelsOf(element: Element): HTMLLabelElement[] {
  const root = element.getRootNode() as Document;
  const labels =
    labelsByRoot.get(root) ?? Map.groupBy(root.querySelectorAll("label"), (label) => label.control);
  labelsByRoot.set(root, labels);
  return labels.get(element) ?? [];
}

export const frameAround = (element: Element): Element | null =>
  element.ownerDocument.defaultView?.frameElement ?? null;

/** Where a frame's own coordinates start, in those of the document around it. */
export function contentCorner(frame: Element): { x: number; y: number } {
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  return {
    x: box.x + frame.clientLeft + Number.parseFloat(style.paddingLeft),
    y: box.y + frame.clientTop + Number.parseFloat(style.paddingTop),
  };
}

/** A box in an element's document, in the coordinates of this script's window. */
export function onScreen(box: DOMRect, element: Element): DOMRect {
  const moved = DOMRect.fromRect(box);
  for (let frame = frameAround(element); frame; frame = frameAround(frame)) {
    const corner = contentCorner(frame);
    moved.x += corner.x;
    moved.y += corner.y;
  }
  return moved;
}

export function elementAt(x: number, y: number, root: Document = document): HTMLElement | null {
  let element = root.elementFromPoint(x, y);
  while (element?.shadowRoot) {
    const inner = element.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === element) break;
    element = inner;
  }
  if (element && isFrame(element) && element.contentDocument) {
    const corner = contentCorner(element);
    return elementAt(x - corner.x, y - corner.y, element.contentDocument);
  }
  return element as HTMLElement | null;
}

export function focusedElement(root: DocumentOrShadowRoot = document): HTMLElement | null {
  const element = root.activeElement as HTMLElement | null;
  const inner = element && (isFrame(element) ? element.contentDocument : element.shadowRoot);
  return (inner && focusedElement(inner)) ?? element;
}
