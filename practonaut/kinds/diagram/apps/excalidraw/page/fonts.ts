/** Loads fonts before any text is measured, so that a cold page sizes a label as a warm one does. */
import { Fonts } from "excalidraw:internals";
import { FONT_FAMILY } from "@excalidraw/excalidraw";
import type { Element } from "./parts";

const beside = new URL(".", import.meta.url).href;
Object.assign(window, { EXCALIDRAW_ASSET_PATH: beside });

// Helvetica is not bundled. Liberation Sans has its metrics, and is the same on every machine.
document.fonts.add(
  new FontFace("Helvetica", `url(${beside}fonts/Liberation/LiberationSans-Regular.woff2)`),
);

const loaded = new Map<number, Set<string>>();

export async function loadFont(text: string, fontFamily = FONT_FAMILY.Excalifont): Promise<void> {
  const known = loaded.get(fontFamily) ?? new Set();
  const originalText = [...new Set(`${text}W`)].filter((letter) => !known.has(letter)).join("");
  if (!originalText) return;
  await Fonts.loadElementsFonts([{ type: "text", fontFamily, originalText } as Element]);
  for (const letter of originalText) known.add(letter);
  loaded.set(fontFamily, known);
}

export async function loadFontsOf(elements: readonly Element[]): Promise<void> {
  const texts = new Map<number, string>();
  for (const element of elements) {
    if (element.type !== "text") continue;
    texts.set(element.fontFamily, (texts.get(element.fontFamily) ?? "") + element.originalText);
  }
  await Promise.all(Array.from(texts, ([family, text]) => loadFont(text, family)));
}
