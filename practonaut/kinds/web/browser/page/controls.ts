/** What Python is told of an element that can be acted on. See `Control` in `reading.py`. */
import { collapsed, isInput, isSelect, isText, outwardsFrom, shownText } from "./dom";
import { idOf } from "./ids";
import { nameOf } from "./names";
import { CHECKED_ROLES, CODE_EDITORS, FIELD_ROLES, isEditor } from "./roles";

export type Control = {
  id: string;
  role: string;
  name: string;
  states: string[];
  value?: string;
  options?: string[];
  chosen?: string[];
  select?: string;
  href?: string;
  is_plain_field?: boolean;
  editable?: boolean;
  context?: string[];
};

const CONTEXT_TEXTS = 12;
const CONTEXT_CHARACTERS = 80;
const CODE_LINES = ".CodeMirror-line, .ace_line, .view-line, .cm-line";
const ARIA_STATES = ["expanded", "selected", "pressed", "invalid", "required", "readonly"];
// Their values have a format, which an agent has to know.
export const FORMATTED_INPUTS = new Set("color date datetime-local month time week".split(" "));

function editorText(editor: HTMLElement): string {
  if (editor.matches(CODE_EDITORS)) {
    const lines = [...editor.querySelectorAll(CODE_LINES)];
    return lines.map((line) => line.textContent.replace(/\u200b/g, "")).join("\n");
  }
  const text = shownText(editor)
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/\n+$/, "");
  // The browser puts an empty line between paragraphs, where one key press made them.
  return editor.querySelector("p") ? text.replace(/\n\n/g, "\n") : text;
}

const isTextField = (element: HTMLElement, role: string): element is HTMLInputElement =>
  element.localName === "textarea" || (isInput(element) && FIELD_ROLES.has(role));

function valueIn(element: HTMLElement, role: string): string | undefined {
  if (isSelect(element)) return [...element.selectedOptions].map(optionText).join(", ");
  if (isInput(element) && role === "file") {
    return [...(element.files ?? [])].map((file) => file.name).join(", ");
  }
  if (isTextField(element, role)) {
    return element.type === "password" ? "•".repeat(element.value.length) : element.value;
  }
  if (isEditor(element)) return editorText(element);
  const given = element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
  return given ?? (role === "combobox" ? collapsed(shownText(element)) : undefined);
}

export const optionText = (option: HTMLOptionElement): string => collapsed(option.label);

function statesOf(element: HTMLElement, role: string): string[] {
  const states = ARIA_STATES.filter((state) => element.getAttribute(`aria-${state}`) === "true");
  if (CHECKED_ROLES.has(role)) {
    const checked = isInput(element) ? element.checked : element.ariaChecked === "true";
    if (checked) states.push("checked");
  }
  if (element.ariaExpanded === "false") states.push("collapsed");
  if (element.matches("details > summary")) {
    states.push(element.matches("[open] > *") ? "expanded" : "collapsed");
  }
  if (element.matches(":required")) states.push("required");
  if (element.matches("option:checked")) states.push("selected");
  if (element.matches("input[readonly], textarea[readonly]")) states.push("readonly");
  if (element.matches(":disabled, [aria-disabled=true]")) states.push("disabled");
  if (element.matches("select[multiple]")) states.push("multiple");
  if (isInput(element) && FORMATTED_INPUTS.has(element.type)) states.push(element.type);
  return [...new Set(states)];
}

export function describe(element: HTMLElement, role: string): Control {
  const name = nameOf(element, role);
  const control: Control = { id: idOf(element), role, name, states: statesOf(element, role) };
  const value = valueIn(element, role);
  if (value) control.value = value.toWellFormed();
  if (isTextField(element, role) || isEditor(element)) control.editable = true;
  if (isTextField(element, role) && element.type !== "password") control.is_plain_field = true;
  const select = role === "option" && element.closest("select");
  if (select) control.select = idOf(select);
  if (isSelect(element)) {
    control.chosen = [...element.selectedOptions].map(optionText);
    control.options = [...element.options].filter((option) => !option.hidden).map(optionText);
  }
  const href = element.getAttribute("href") ?? "";
  // A link without a real address does whatever a script makes it do.
  if (role === "link" && !/^(#?$|javascript:)/.test(href)) {
    control.href = URL.parse(href, element.baseURI)?.href ?? href;
  }
  return control;
}

/** The first few texts in an element, leaving out those of one control in it. */
function textsIn(element: HTMLElement, control: HTMLElement): string[] {
  const texts = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_ALL, (node) => {
    const isLeftOut = node === control || /^(script|style|select|textarea)$/i.test(node.nodeName);
    return isLeftOut ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT;
  });
  while (texts.length < CONTEXT_TEXTS && walker.nextNode()) {
    const node = walker.currentNode;
    const text = isText(node) && node.parentElement?.checkVisibility() && collapsed(node.data);
    if (text) texts.push(text.slice(0, CONTEXT_CHARACTERS).toWellFormed());
  }
  return texts;
}

/** Gives each of several like controls the texts of the largest element that holds it alone. */
export function tellApart(alike: [HTMLElement, Control][]): void {
  const held = new Map<HTMLElement, number>();
  for (const [element] of alike) {
    for (const outer of outwardsFrom(element)) held.set(outer, (held.get(outer) ?? 0) + 1);
  }
  for (const [element, control] of alike) {
    const own = [...outwardsFrom(element)].findLast((outer) => held.get(outer) === 1);
    control.context = own && own !== element ? textsIn(own, element) : [];
  }
}
