/** All pages of a browser share one clipboard, so each session's page gets its own instead. */
import { replaceDefaults } from "./keys";

const SHORTCUTS: Record<string, string> = { c: "copy", x: "cut", v: "paste" };

export function keepClipboardPrivate(): void {
  let contents = "";
  const clipboard = {
    writeText: async (text: string) => {
      contents = text;
    },
    readText: async () => contents,
  };
  Object.defineProperty(navigator, "clipboard", { value: clipboard });

  const use = (kind: string, target: Element) => {
    const clipboardData = new DataTransfer();
    if (kind === "paste") clipboardData.setData("text/plain", contents);
    const event = new ClipboardEvent(kind, { clipboardData, bubbles: true, cancelable: true });
    if (!target.dispatchEvent(event)) {
      contents = clipboardData.getData("text/plain") || contents;
    } else if (target.matches(":read-write")) {
      if (kind !== "paste") contents = String(getSelection()) || contents;
      if (kind !== "copy")
        document.execCommand("insertText", false, kind === "paste" ? contents : "");
    }
  };
  replaceDefaults((event, target) => {
    if (event.key === "Insert" || (event.key === "Delete" && event.shiftKey))
      event.preventDefault();
    const kind = event.ctrlKey && !event.altKey && SHORTCUTS[event.key.toLowerCase()];
    return kind ? () => use(kind, target) : undefined;
  });
}
