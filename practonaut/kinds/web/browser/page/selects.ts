/** A select's own list is a window outside the page, which the mouse that we move cannot reach. */
import { keepListening } from "./dom";

const MARK = "data-practonaut-list";
const STYLE = `
  [${MARK}], [${MARK}]::picker(select) { appearance: base-select !important }
  [${MARK}] { min-block-size: 0; align-items: center; overflow: hidden; white-space: nowrap }`;

let sheet: CSSStyleSheet | undefined;

/** Makes the list part of the page, just before it opens. The select keeps its size. */
function restyle(event: Event): void {
  const select = event.composedPath()[0] as HTMLElement;
  if (!select.matches?.(`select:not([multiple], [${MARK}])`)) return;
  if ((select as HTMLSelectElement).size > 1) return;
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
  }
  const root = select.getRootNode() as Document | ShadowRoot;
  if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
  const { width, height } = select.getBoundingClientRect();
  Object.assign(select.style, {
    boxSizing: "border-box",
    width: `${width}px`,
    height: `${height}px`,
  });
  select.setAttribute(MARK, "");
  // The browser has to have laid it out anew before it handles the click.
  select.getBoundingClientRect();
}

function restyleForKey(event: KeyboardEvent): void {
  if (event.key === " " || event.key === "Enter" || event.altKey) restyle(event);
}

export function openSelectsInPage(): void {
  keepListening(() => {
    window.addEventListener("pointerdown", restyle, true);
    window.addEventListener("keydown", restyleForKey, true);
  });
}
