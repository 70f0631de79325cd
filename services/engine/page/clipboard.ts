/** All pages of a browser share one clipboard, so each session's page gets its own instead. */
import { replaceDefaults } from "./keys";

const SHORTCUTS: Record<string, string> = { c: "copy", x: "cut", v: "paste" };

export function keepClipboardPrivate(): void {
  let held = "";
  const clipboard = {
    writeText: async (text: string) => {
      held = text;
    },
    readText: async () => held,
  };
  Object.defineProperty(navigator, "clipboard", { value: clipboard });

  const use = (kind: string, target: Element) => {
    const clipboardData = new DataTransfer();
    if (kind === "paste") clipboardData.setData("text/plain", held);
    const event = new ClipboardEvent(kind, { clipboardData, bubbles: true, cancelable: true });
    if (!target.dispatchEvent(event)) {
      held = clipboardData.getData("text/plain") || held;
    } else if (target.matches(":read-write")) {
      if (kind !== "paste") held = String(getSelection()) || held;
      if (kind !== "copy") document.execCommand("insertText", false, kind === "paste" ? held : "");
    }
  };
  replaceDefaults((event, target) => {
    if (event.key === "Insert" || (event.key === "Delete" && event.shiftKey))
      event.preventDefault();
    const kind = event.ctrlKey && !event.altKey && SHORTCUTS[event.key.toLowerCase()];
    return kind ? () => use(kind, target) : undefined;
  });
}
