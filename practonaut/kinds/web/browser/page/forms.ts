/** The parts of actions that the mouse and the keyboard cannot do, or only slowly. */
import { aim } from "./aiming";
import { FORMATTED_INPUTS, optionText } from "./controls";
import { isInput } from "./dom";
import { bytesOf } from "./encoding";
import { elementOf, refuse } from "./ids";
import { textsRead } from "./reading";
import { CODE_EDITORS, isEditor } from "./roles";

type Upload = { name: string; type: string; base64: string };

function announceChange(element: HTMLElement): void {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

function setValue(input: HTMLInputElement, text: string): void {
  const trial = input.cloneNode() as HTMLInputElement;
  trial.value = text;
  if (trial.value.toLowerCase() !== text.toLowerCase()) refuse(`format_${input.type}`);
  input.focus();
  // React replaces the element's own setter, and would take the change for one that it made.
  Reflect.set(Object.getPrototypeOf(input), "value", text, input);
  announceChange(input);
}

/** Selects a field's text, so that typing replaces it. Says what is left for Python to do. */
export function prepareFill(id: string, text: string): "field" | "editor" | "code" | "nothing" {
  const element = elementOf(id);
  aim(id);
  if (isEditor(element)) return element.matches(CODE_EDITORS) ? "code" : "editor";
  if (isInput(element) && (FORMATTED_INPUTS.has(element.type) || element.type === "range")) {
    setValue(element, text.trim());
    return "nothing";
  }
  if (element.matches("[type=number]") && Number.isNaN(Number(text))) refuse("format_number");
  element.focus();
  (element as HTMLInputElement).select();
  return "field";
}

/** Gives an element the focus. If it did not have it, the caret goes after its text. */
export function focus(id: string): void {
  const element = elementOf(id);
  aim(id);
  if (element.matches(":focus-within")) return;
  const field = (element.matches(CODE_EDITORS) && element.querySelector("textarea")) || element;
  field.focus();
  if (field.matches(":read-write")) {
    field.ownerDocument.getSelection()?.modify("move", "forward", "documentboundary");
  }
}

export function optionsOf(id: string): string[] {
  return [...(elementOf(id) as HTMLSelectElement).options].map(optionText);
}

export function choose(id: string, texts: string[]): void {
  const select = elementOf(id) as HTMLSelectElement;
  aim(id);
  const options = [...select.options];
  const chosen = texts.map((text) => {
    const alike = options.filter((option) => optionText(option) === text);
    return alike.find((option) => !option.matches(":disabled")) ?? refuse("option_disabled", text);
  });
  select.focus();
  if (options.every((option) => option.selected === chosen.includes(option))) return;
  if (select.multiple) for (const option of options) option.selected = chosen.includes(option);
  else select.selectedIndex = chosen[0]?.index ?? -1;
  announceChange(select);
}

function transferOf({ name, type, base64 }: Upload, earlier: File[] = []): DataTransfer {
  const transfer = new DataTransfer();
  const added = new File([bytesOf(base64)], name, { type });
  for (const file of [...earlier, added]) transfer.items.add(file);
  return transfer;
}

/** A field that takes several files keeps those that it has. */
export function giveFile(field: string | HTMLInputElement, upload: Upload): void {
  const input = typeof field === "string" ? (elementOf(field) as HTMLInputElement) : field;
  const kept = input.multiple ? [...(input.files ?? [])] : [];
  input.files = transferOf(upload, kept).files;
  announceChange(input);
}

/** Whether the page took the file. */
export function dropFile(id: string, upload: Upload): boolean {
  const element = elementOf(id);
  const options = { dataTransfer: transferOf(upload), bubbles: true, cancelable: true };
  const send = (type: string) => element.dispatchEvent(new DragEvent(type, options));
  send("dragenter");
  send("dragover");
  return !send("drop");
}

/** Scrolls the page, and each box of text in it that scrolls by itself. */
export function scrollToEnd(): void {
  const seen = new Set<Element>();
  for (const text of [document.documentElement, ...textsRead]) {
    for (let one: Element | null = text; one && !seen.has(one); one = one.parentElement) {
      seen.add(one);
      const scrolls = /auto|scroll/.test(getComputedStyle(one).overflowY);
      if (scrolls || one === one.ownerDocument.scrollingElement) {
        one.scrollTo({ top: one.scrollHeight, behavior: "instant" });
      }
    }
  }
}
