/** All pages of a browser share one clipboard, so each session's page gets its own instead. */

export function keepClipboardPrivate(): void {
  let held = "";
  const clipboard = {
    writeText: async (text: string) => {
      held = text;
    },
    readText: async () => held,
  };
  Object.defineProperty(navigator, "clipboard", { value: clipboard });

  const shortcuts: Record<string, string> = { c: "copy", x: "cut", v: "paste" };
  const intercept = (event: KeyboardEvent) => {
    const plain = (event.ctrlKey || event.metaKey) && !event.altKey;
    const older = event.key === "Insert" || (event.key === "Delete" && event.shiftKey);
    const kind = plain ? shortcuts[event.key.toLowerCase()] : undefined;
    if (kind || older) event.preventDefault();
    if (!kind) return;
    const field = document.activeElement;
    if (field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement) {
      if (kind !== "paste")
        held = field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0);
      if (kind !== "copy") document.execCommand("insertText", false, kind === "paste" ? held : "");
      return;
    }
    const clipboardData = new DataTransfer();
    if (kind === "paste") clipboardData.setData("text/plain", held);
    field?.dispatchEvent(
      new ClipboardEvent(kind, { clipboardData, bubbles: true, cancelable: true }),
    );
    held = clipboardData.getData("text/plain") || held;
  };
  window.addEventListener("keydown", intercept, true);
}
