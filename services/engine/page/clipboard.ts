/** All pages of a browser share one clipboard, so each session's page gets its own instead. */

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
  const intercept = (event: KeyboardEvent) => {
    if (event.key === "Insert" || (event.key === "Delete" && event.shiftKey))
      event.preventDefault();
    const plain = (event.ctrlKey || event.metaKey) && !event.altKey;
    const kind = plain && event.isTrusted && SHORTCUTS[event.key.toLowerCase()];
    if (!kind) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    // As in a browser, the app has the key first, and a key that it takes does nothing more.
    const target = document.activeElement ?? document.body;
    if (target.dispatchEvent(new KeyboardEvent("keydown", event))) use(kind, target);
  };
  window.addEventListener("keydown", intercept, true);
}
