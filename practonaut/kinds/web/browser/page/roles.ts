/** What kind of thing an element is, in the words of ARIA. */
import { isInput, isSelect } from "./dom";

const words = (text: string) => new Set(text.split(" "));

export const CONTROL_ROLES = words(
  "button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio " +
    "searchbox slider spinbutton switch tab textbox treeitem",
);
export const FIELD_ROLES = words("combobox listbox searchbox slider spinbutton textbox");
export const CHECKED_ROLES = words("checkbox menuitemcheckbox menuitemradio radio switch");
// These get a line of their own, with their content indented under it.
export const GROUP_ROLES = words(
  "alert alertdialog dialog group menu navigation radiogroup region tablist tabpanel tree",
);

// Code editors keep their text outside the field that takes the keys.
export const CODE_EDITORS = ".CodeMirror, .ace_editor, .monaco-editor, .cm-content";

const ROLE_OF_INPUT = new Map([
  ["button", "button"],
  ["checkbox", "checkbox"],
  ["file", "file"],
  ["image", "button"],
  ["number", "spinbutton"],
  ["radio", "radio"],
  ["range", "slider"],
  ["reset", "button"],
  ["search", "searchbox"],
  ["submit", "button"],
]);
const ROLE_OF_TAG = new Map([
  ["button", "button"],
  ["canvas", "canvas"],
  ["dialog", "dialog"],
  ["fieldset", "group"],
  ["img", "img"],
  ["li", "listitem"],
  ["nav", "navigation"],
  ["option", "option"],
  ["summary", "button"],
  ["td", "cell"],
  ["textarea", "textbox"],
  ["th", "cell"],
  ["tr", "row"],
  ...[1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, "heading"] as const),
]);
const CELL_ROLES = words("cell columnheader gridcell rowheader");

export function isEditor(element: HTMLElement): boolean {
  const isEditable = element.isContentEditable && !element.parentElement?.isContentEditable;
  return isEditable || (element.localName === "div" && element.matches(CODE_EDITORS));
}

export function roleOf(element: HTMLElement): string {
  const given = element.getAttribute("role")?.trim().split(" ")[0] ?? "";
  if (CONTROL_ROLES.has(given)) return given;
  if (isInput(element)) return ROLE_OF_INPUT.get(element.type) ?? "textbox";
  if (isSelect(element)) return element.multiple || element.size > 1 ? "listbox" : "combobox";
  if (element.localName === "a" && element.hasAttribute("href")) return "link";
  if (isEditor(element)) return "textbox";
  const native = ROLE_OF_TAG.get(element.localName) ?? "";
  if (CONTROL_ROLES.has(native)) return native;
  return CELL_ROLES.has(given) ? "cell" : given || native;
}
