/** Replaces what the browser itself does for a key. */

/** `defaultFor` gives the replacement, or nothing to leave the key to the browser. */
export function replaceDefaults(
  defaultFor: (event: KeyboardEvent, target: Element) => (() => void) | undefined,
): void {
  const intercept = (event: KeyboardEvent) => {
    const target = document.activeElement ?? document.body;
    const replacement = event.isTrusted && defaultFor(event, target);
    if (!replacement) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    // As in a browser, the app has the key first, and a key that it takes does nothing more.
    if (target.dispatchEvent(new KeyboardEvent("keydown", event))) replacement();
  };
  window.addEventListener("keydown", intercept, true);
}
