/** Finds elements of the latest reading by their text, their place or the focus. */
import { type Control, tellApart } from "./controls";
import { collapsed, elementAt, focusedElement, outwardsFrom } from "./dom";
import { elementOf, idOf } from "./ids";
import { controlsRead, textsRead } from "./reading";

const LONGEST_TEXT = 200;
const ITEMS = "tr, li, article, [role=row], [role=listitem], [role=article]";

function textOf(element: HTMLElement): string {
  const text = element.textContent;
  return text.length > 10 * LONGEST_TEXT ? "" : collapsed(text).toWellFormed();
}

/** Plain texts can be clicked too, since scripts may listen anywhere. */
export function textsLike(name: string): Control[] {
  const wanted = collapsed(name).toLowerCase();
  const alike: [HTMLElement, Control][] = [];
  for (const element of textsRead) {
    const text = textOf(element);
    if (text.toLowerCase() !== wanted) continue;
    alike.push([element, { id: idOf(element), role: "text", name: text, states: [] }]);
  }
  if (alike.length > 1) tellApart(alike);
  return alike.map(([, control]) => control);
}

function controlAround(inner: HTMLElement | null): Control | null {
  for (const element of outwardsFrom(inner)) {
    const field = (element as HTMLLabelElement).control;
    const control = controlsRead.get(element) ?? (field && controlsRead.get(field));
    if (control) return control;
  }
  return null;
}

export function controlAt(x: number, y: number): Control | null {
  const element = elementAt(x, y);
  const control = controlAround(element);
  if (control || !element || !textsRead.has(element)) return control;
  const text = textOf(element);
  if (!text || text.length > LONGEST_TEXT) return null;
  return textsLike(text).find(({ id }) => id === idOf(element)) ?? null;
}

export function cursorAt(x: number, y: number): string {
  const element = elementAt(x, y);
  const cursor = element ? getComputedStyle(element).cursor : "auto";
  if (cursor !== "auto") return cursor.split(",").at(-1)?.trim() ?? "default";
  return element?.matches(":read-write") ? "text" : "default";
}

export const focusedControl = (): Control | null => controlAround(focusedElement());

/** Whether a control is in the row or item that has this text, or in none at all. */
export function isWithin(id: string, text: string): boolean {
  const element = elementOf(id);
  const items = [...outwardsFrom(element)].filter((outer) => outer.matches(ITEMS));
  const others = items.filter((item) => textOf(item) !== textOf(element));
  return !others.length || others.some((item) => collapsed(item.textContent).includes(text));
}
