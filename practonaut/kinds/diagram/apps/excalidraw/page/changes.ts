/** What an edit has really changed in an element, apart from the app's own bookkeeping. */
import type { Parts, Patch } from "../../page";
import { type Element, elementsOf } from "./parts";

// `boundElements` only repeats what arrows and labels say themselves.
const BOOKKEEPING = ["version", "versionNonce", "updated", "lastCommittedPoint", "boundElements"];
const DECIMALS = 6;

/** What the app works out for a text whenever it is opened for typing. */
export const TEXT_LAYOUT = ["x", "y", "width", "height", "text"];

function contentOf(element: Element, field: string): string {
  return JSON.stringify(Reflect.get(element, field) ?? null, (_, value) =>
    typeof value === "number" ? Number(value.toFixed(DECIMALS)) : value,
  );
}

export function changedFields(old: Element, now: Element): string[] {
  return Object.keys({ ...old, ...now }).filter(
    (field) => !BOOKKEEPING.includes(field) && contentOf(old, field) !== contentOf(now, field),
  );
}

export function changesNothing({ put, removed }: Patch, base: Parts): boolean {
  const isAsBefore = ([key, part]: [string, string]) => {
    const before = base[key];
    if (before === undefined || !key.startsWith("e:")) return false;
    const element: Element = JSON.parse(part);
    const fields = changedFields(JSON.parse(before), element);
    return !fields.length || isOnlyMeasured(element, fields);
  };
  return !removed.length && Object.entries(put).every(isAsBefore);
}

export function typedIn({ put }: Patch, base: Parts): string[] {
  return elementsOf(put).flatMap((element) => {
    const before = base[`e:${element.id}`];
    const text = textOf(element);
    return text && (!before || text !== textOf(JSON.parse(before))) ? [text] : [];
  });
}

function textOf(element: Element): string | null {
  if (element.type === "frame") return element.name;
  return element.type === "text" ? element.originalText : null;
}

/** Nobody can place a label by hand, or set the size of a text that fits itself. */
function isOnlyMeasured(element: Element, fields: string[]): boolean {
  if (element.type !== "text" || !fields.every((field) => TEXT_LAYOUT.includes(field)))
    return false;
  const isResized = fields.includes("width") || fields.includes("height");
  return !!element.containerId || (element.autoResize && isResized);
}
