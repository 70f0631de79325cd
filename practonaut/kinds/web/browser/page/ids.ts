/** Numbers by which Python names elements. They hold as long as the element does. */

// No two documents give out the same numbers, so an id of an earlier page finds nothing.
const prefix = `${performance.timeOrigin}/${crypto.getRandomValues(new Uint32Array(1))[0]}`;
const ids = new WeakMap<Element, string>();
const elements = new Map<string, WeakRef<HTMLElement>>();

export function idOf(element: HTMLElement): string {
  let id = ids.get(element);
  if (!id) {
    id = `${prefix}/${elements.size}`;
    ids.set(element, id);
    elements.set(id, new WeakRef(element));
  }
  return id;
}

/** Python turns this into a refusal, with the sentence that has this key. */
export function refuse(key: string, detail = ""): never {
  throw `refusal:${key}:${detail}`;
}

export function elementOf(id: string): HTMLElement {
  const element = elements.get(id)?.deref();
  return element?.isConnected && element.ownerDocument.defaultView ? element : refuse("gone");
}
