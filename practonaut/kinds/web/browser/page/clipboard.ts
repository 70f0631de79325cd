/**
 * All pages of a browser share one clipboard, so none is ever allowed to read it. What a page
 * copies goes to Python with the next reading, and Python hands it back for a paste.
 */
import { activity } from "./activity";
import { focusedElement, keepListening } from "./dom";

type Contents = Record<string, string>;

let contents: Contents = {};

function remember(copied: Contents): void {
  contents = copied;
  activity.copied = copied;
}

function noteCopy({ clipboardData }: ClipboardEvent): void {
  const copied: Contents = {};
  const selected = String(getSelection());
  if (selected) remember(Object.assign(copied, { "text/plain": selected }));
  if (!clipboardData) return;
  // The app's own listeners run after this one, and may put something else there.
  clipboardData.setData = (type, text) => {
    remember(
      Object.assign(copied, { [type.toLowerCase() === "text" ? "text/plain" : type]: text }),
    );
  };
}

function blockRealPaste(event: Event): void {
  if (!event.isTrusted) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function keepClipboardPrivate(): void {
  const clipboard = {
    readText: async () => contents["text/plain"] ?? "",
    writeText: async (text: string) => remember({ "text/plain": String(text) }),
    read: async () => (Object.keys(contents).length ? [new ClipboardItem(contents)] : []),
    write: async ([item]: ClipboardItem[]) => {
      const copied: Contents = {};
      for (const type of item?.types.filter((one) => one.startsWith("text/")) ?? []) {
        copied[type] = (await (await item?.getType(type))?.text()) ?? "";
      }
      remember(copied);
    },
  };
  Object.defineProperty(navigator, "clipboard", { value: clipboard, configurable: true });
  keepListening(() => {
    window.addEventListener("copy", noteCopy, true);
    window.addEventListener("cut", noteCopy, true);
    window.addEventListener("paste", blockRealPaste, true);
  });
}

/** Offers the app the key and then the paste. Returns whether the text is still to be inserted. */
export function paste(pasted: Contents): boolean {
  contents = pasted;
  const target = focusedElement() ?? document.body;
  const bubbling = { bubbles: true, cancelable: true, composed: true };
  const key = { key: "v", code: "KeyV", keyCode: 86, ctrlKey: true };
  if (!target.dispatchEvent(new KeyboardEvent("keydown", { ...key, ...bubbling }))) return false;
  const clipboardData = new DataTransfer();
  for (const [type, text] of Object.entries(pasted)) clipboardData.setData(type, text);
  return target.dispatchEvent(new ClipboardEvent("paste", { clipboardData, ...bubbling }));
}
