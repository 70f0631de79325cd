/** What a control is called: its accessible name, or failing that what a person would call it. */
import {
  childrenOf,
  collapsed,
  isElement,
  isInput,
  isText,
  labelsOf,
  outwardsFrom,
  parentOf,
  shownText,
} from "./dom";
import { CHECKED_ROLES, FIELD_ROLES } from "./roles";

const NAME_CHARACTERS = 200;
const NEARBY_CHARACTERS = 80;
// How many elements outwards a caption is looked for.
const NEARBY_LEVELS = 3;
const FIELDS =
  "input:not([type=hidden]), select, textarea, [contenteditable=true], [contenteditable='']";
const UNSPOKEN = `${FIELDS}, script, style, [aria-hidden=true]`;
const DEFAULT_CAPTIONS = new Map([
  ["submit", "Submit"],
  ["reset", "Reset"],
]);
// Such as "fa-trash" or "icon-edit".
const ICON_CLASS = /(?:^|\s)(?:fa|bi|icon|glyphicon|mdi)-(?!(?:solid|regular|fw|lg|sm)\b)([\w-]+)/;

const attribute = (element: Element, name: string) => collapsed(element.getAttribute(name) ?? "");

function spokenText(node: Node, withHidden: boolean): string {
  if (isText(node)) return node.data;
  if (!isElement(node) || node.matches(UNSPOKEN)) return "";
  const style = getComputedStyle(node);
  if (!withHidden && (style.display === "none" || style.visibility !== "visible")) return "";
  const given = attribute(node, "aria-label") || attribute(node, "alt");
  if (given) return ` ${given} `;
  if (node.localName === "title") return ` ${node.textContent} `;
  const text = contentOf(node, withHidden);
  return style.display === "inline" && node.localName !== "br" ? text : ` ${text} `;
}

function contentOf(element: Element, withHidden = false): string {
  let text = "";
  for (const child of childrenOf(element)) {
    text += spokenText(child, withHidden);
    if (text.length > 10 * NAME_CHARACTERS) break;
  }
  return text;
}

/** The name that the page's author gave it with ARIA. */
export function givenName(element: Element): string {
  const root = element.getRootNode() as Document;
  const labels = attribute(element, "aria-labelledby")
    .split(" ")
    .map((id) => id && root.getElementById(id));
  const text = labels.map((label) => (label ? contentOf(label, true) : "")).join(" ");
  return collapsed(text) || attribute(element, "aria-label");
}

function captionOf(element: HTMLElement): string {
  if (!isInput(element)) return contentOf(element);
  if (element.type === "image") return element.alt;
  return element.value || DEFAULT_CAPTIONS.get(element.type) || "";
}

/** The text just before a field or just after a checkbox, unless it belongs to another field. */
function nearbyText(element: HTMLElement, side: "previousSibling" | "nextSibling"): string {
  let level: HTMLElement | null = element;
  for (let count = 0; level && count < NEARBY_LEVELS; count++, level = parentOf(level)) {
    for (let node = level[side]; node; node = node[side]) {
      if (isElement(node) && (node.matches(FIELDS) || node.querySelector(FIELDS))) return "";
      if (isElement(node) && node.matches("button, [role=toolbar]")) continue;
      const text = collapsed(spokenText(node, false));
      if (/[\p{L}\p{N}]/u.test(text)) return text.length <= NEARBY_CHARACTERS ? text : "";
    }
  }
  return "";
}

/** The name of the group around a field, if the group has no other field. */
function groupName(field: HTMLElement): string {
  for (const outer of outwardsFrom(parentOf(field))) {
    if (outer.querySelector(FIELDS) !== field) break;
    const name = givenName(outer);
    if (name) return outer.querySelectorAll(FIELDS).length === 1 ? name : "";
  }
  return "";
}

function iconName(element: HTMLElement): string {
  const symbol = element.querySelector("use")?.href.baseVal.split("#")[1];
  if (symbol) return symbol.replace(/^icon-/, "");
  for (const one of [element, ...element.querySelectorAll("i, span, svg")]) {
    const match = ICON_CLASS.exec(attribute(one, "class"));
    if (match?.[1]) return match[1];
  }
  return "";
}

/** Each place that a name may come from, the best first. */
function* candidates(element: HTMLElement, role: string): Generator<string> {
  const isField = FIELD_ROLES.has(role) || role === "file";
  yield givenName(element);
  if (role === "button") yield captionOf(element);
  // Any further label is a hint, and is read as text.
  for (const label of labelsOf(element)) yield contentOf(label, true);
  if (!isField && role !== "canvas") yield contentOf(element);
  yield attribute(element, "title");
  yield attribute(element, "placeholder") || attribute(element, "aria-placeholder");
  yield attribute(element, "alt");
  // What stands just before an editor is its toolbar, which changes as one types.
  if (element.isContentEditable) yield groupName(element);
  if (CHECKED_ROLES.has(role)) yield nearbyText(element, "nextSibling");
  if (isField || CHECKED_ROLES.has(role)) yield nearbyText(element, "previousSibling");
  if (!isField) yield element.querySelector("[title]")?.getAttribute("title") ?? "";
  if (!isField) yield shownText(element);
  if (!isField) yield iconName(element);
  yield attribute(element, "name");
  if (isField) yield groupName(element);
  if (role === "link") yield attribute(element, "href");
  yield attribute(element, "class").split(" ")[0] ?? "";
}

export function nameOf(element: HTMLElement, role: string): string {
  for (const candidate of candidates(element, role)) {
    // Icon fonts draw with private characters, and forms put marks after their labels.
    const name = collapsed(candidate.replace(/\p{Co}/gu, "")).replace(/(?<=[^\s:*])[\s:*]+$/, "");
    if (name) return name.slice(0, NAME_CHARACTERS).toWellFormed();
  }
  return "";
}
