/** A drawing as parts: `e:<id>` for each element, `f:<id>` for each file, `app` for its settings. */
import { isInvisiblySmallElement } from "@excalidraw/excalidraw";
import type { ExcalidrawElement } from "@excalidraw/excalidraw/element/types";
import type { AppState, BinaryFiles } from "@excalidraw/excalidraw/types";
import type { Parts, Patch } from "../../page";

export type Element = ExcalidrawElement;

// The app takes minutes to draw the dashes of anything longer.
const LONGEST_DRAWN = 4e6;

export function isDrawable(element: Element): boolean {
  return Math.max(element.width, element.height) < LONGEST_DRAWN;
}

/** False for what the app would drop on loading. */
export function isKept(element: Element): boolean {
  const empty = element.type === "text" && !element.text;
  return !(element.isDeleted || empty || isInvisiblySmallElement(element));
}

/**
 * Files of 2021 list a step's arrows in `boundElementIds`. The app keeps that list without updating
 * it, and prefers it on loading, so every arrow drawn since would come loose.
 */
export function withoutOldList(element: Element): Element {
  const { boundElementIds: _, ...rest } = element as Element & { boundElementIds?: unknown };
  return rest as Element;
}

function parsed<T>(parts: Parts, prefix: string): [string, T][] {
  const chosen = Object.entries(parts).filter(([key]) => key.startsWith(prefix));
  return chosen.map(([key, text]) => [key.slice(prefix.length), JSON.parse(text)]);
}

export function elementsOf(parts: Parts): Element[] {
  return parsed<Element>(parts, "e:").map(([, element]) => element);
}

export function filesOf(parts: Parts): BinaryFiles {
  return Object.fromEntries(parsed(parts, "f:")) as BinaryFiles;
}

export function settingsOf(parts: Parts): Partial<AppState> {
  return JSON.parse(parts.app ?? "{}");
}

/** From back to front. */
export function stacked(elements: Element[]): Element[] {
  const key = (element: Element) => `${element.index} ${element.id}`;
  return elements.sort((a, b) => (key(a) < key(b) ? -1 : 1));
}

/** Nonces are seeded here, so an element can get the same one twice. */
function stampOf({ version, versionNonce }: Element): string {
  return `${version} ${versionNonce}`;
}

/** Remembers the last version of each element that it saw, and so knows what has changed. */
export class ChangeTracker {
  readonly parts: Parts = Object.create(null);
  private readonly stamps = new Map<string, string>();

  isChanged(element: Element): boolean {
    return this.stamps.get(element.id) !== stampOf(element);
  }

  /** Whether `take` would give something. */
  hasChanges(elements: readonly Element[]): boolean {
    return this.stamps.size !== elements.length || elements.some((one) => this.isChanged(one));
  }

  markSeen(elements: readonly Element[]): void {
    for (const element of elements) this.stamps.set(element.id, stampOf(element));
  }

  /** Takes in a patch, and gives the elements with it applied. */
  apply(patch: Patch, elements: readonly Element[]): Element[] {
    const fresh = elementsOf(patch.put);
    Object.assign(this.parts, patch.put);
    for (const key of patch.removed) this.forget(key);
    this.markSeen(fresh);
    const replaced = new Set([...Object.keys(patch.put), ...patch.removed]);
    return stacked([...elements.filter(({ id }) => !replaced.has(`e:${id}`)), ...fresh]);
  }

  /** What has changed since the last call, given all the elements that are kept. */
  take(elements: readonly Element[]): Patch {
    const patch: Patch = { put: {}, removed: [] };
    for (const element of elements) {
      if (!this.isChanged(element)) continue;
      this.stamps.set(element.id, stampOf(element));
      patch.put[`e:${element.id}`] = JSON.stringify(element);
    }
    if (this.stamps.size > elements.length) {
      const kept = new Set(elements.map(({ id }) => id));
      patch.removed = [...this.stamps.keys()].flatMap((id) => (kept.has(id) ? [] : [`e:${id}`]));
      for (const key of patch.removed) this.forget(key);
    }
    Object.assign(this.parts, patch.put);
    return patch;
  }

  private forget(key: string): void {
    delete this.parts[key];
    if (key.startsWith("e:")) this.stamps.delete(key.slice(2));
  }
}
