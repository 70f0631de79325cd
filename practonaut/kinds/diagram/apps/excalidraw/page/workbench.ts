/** The real app with nothing on screen: a scene for each document, and the app's code on it. */

import { newElement } from "excalidraw:internals";
import {
  exportToBlob,
  exportToSvg,
  getCommonBounds,
  restore,
  serializeAsJSON,
} from "@excalidraw/excalidraw";
import {
  type Action,
  AppRefusal,
  type Box,
  LARGEST_PNG,
  type Parts,
  type Patch,
  PICTURE_ENCODING,
  pictureScale,
  type Sheet,
  type Workbench,
} from "../../page";
import { ACTIONS, type Params } from "./actions";
import { Drawing } from "./drawing";
import { loadFont, loadFontsOf } from "./fonts";
import {
  ChangeTracker,
  elementsOf,
  filesOf,
  isDrawable,
  isKept,
  settingsOf,
  stacked,
  withoutOldList,
} from "./parts";
import { repeatably } from "./randomness";

const EXPORT_PADDING = 24;
// Wide enough for the names of frames, which the app draws above them.
const PICTURE_MARGIN = 40;

export async function createWorkbench(): Promise<Workbench> {
  await loadFont("");
  return {
    load: async (document) => load(document),
    async open(parts) {
      const sheet = new DrawingSheet();
      await sheet.apply({ put: parts, removed: [] });
      return sheet;
    },
  };
}

/** The first letter of an `index` says how long its integer part is: 1 for "a" and for "Z". */
function integerDigits(head: string): number {
  const code = head.charCodeAt(0);
  return 1 + (head >= "a" ? code - "a".charCodeAt(0) : "Z".charCodeAt(0) - code);
}

/** The app throws on a malformed `index`. Without any, it goes by the order of the elements. */
function withSoundOrder(file: { elements: { index?: unknown }[] }): object {
  const isSound = ({ index }: { index?: unknown }) => {
    const [, head = "", digits = ""] = /^([a-zA-Z])([0-9a-zA-Z]+)$/.exec(String(index)) ?? [];
    const whole = integerDigits(head);
    return !index || digits.length === whole || (digits.length > whole && !digits.endsWith("0"));
  };
  if (file.elements.every(isSound)) return file;
  return { ...file, elements: file.elements.map((element) => ({ ...element, index: null })) };
}

function load(document: string): Parts {
  const reload = (file: object) => {
    const { elements, appState, files } = restore(file, null, null, { repairBindings: true });
    const kept = elements.filter(isKept).map(withoutOldList);
    return JSON.parse(serializeAsJSON(kept, appState, files, "local"));
  };
  // Saving drops the deleted elements, and only a second load unbinds what pointed at them.
  const saved = repeatably(
    0,
    (count) => `loaded_${count}`,
    () => reload(reload(withSoundOrder(JSON.parse(document)))),
  );
  const parts: Parts = { app: JSON.stringify(saved.appState) };
  for (const element of saved.elements) parts[`e:${element.id}`] = JSON.stringify(element);
  for (const [id, file] of Object.entries(saved.files)) parts[`f:${id}`] = JSON.stringify(file);
  return parts;
}

class DrawingSheet implements Sheet {
  private readonly tracker = new ChangeTracker();
  private readonly drawing = new Drawing();

  async apply(patch: Patch): Promise<void> {
    const elements = this.tracker.apply(patch, this.elements);
    repeatably(0, String, () => this.drawing.scene.replaceAllElements(elements));
    await loadFontsOf(elements.filter(({ id }) => `e:${id}` in patch.put));
  }

  async perform(action: Action): Promise<Patch> {
    const params = action.params as unknown as Params;
    const named = this.drawing.map.get(params.id);
    const text = named?.type === "text" ? named : named && this.drawing.labelOf(named);
    if (params.label) await loadFont(params.label, text?.fontFamily);
    try {
      const idOf = (count: number) => (count === 1 && action.created) || `unused_${count}`;
      const perform = ACTIONS[action.name];
      if (!perform) throw new Error(`Excalidraw has no action "${action.name}".`);
      repeatably(action.seed, idOf, () => perform(this.drawing, params));
    } catch (error) {
      this.drawing.scene.replaceAllElements(stacked(elementsOf(this.tracker.parts)));
      throw new AppRefusal(error instanceof Error ? error.message : String(error));
    }
    return this.tracker.take(this.elements);
  }

  async export(format: "document" | "svg" | "png"): Promise<Blob> {
    const appState = settingsOf(this.tracker.parts);
    const files = filesOf(this.tracker.parts);
    if (format === "document") {
      const saved = JSON.parse(
        serializeAsJSON(this.elements.map(withoutOldList), appState, files, "local"),
      );
      // The app gives its own address as the source, which differs from engine to engine.
      return new Blob([JSON.stringify({ ...saved, source: "practonaut" }, null, 2)]);
    }
    const scene = {
      elements: this.elements.filter(isDrawable),
      appState,
      files,
      exportPadding: EXPORT_PADDING,
    };
    // Frames are named in it.
    await document.fonts.load("14px Helvetica");
    if (format === "png") return exportToBlob({ ...scene, maxWidthOrHeight: LARGEST_PNG });
    return new Blob([new XMLSerializer().serializeToString(await exportToSvg(scene))]);
  }

  async picture(): Promise<{ data: Blob; view: Box }> {
    const elements = this.elements.filter(isDrawable);
    const [left, top, right, bottom] = getCommonBounds(elements);
    const view = {
      x: left - PICTURE_MARGIN,
      y: top - PICTURE_MARGIN,
      width: right - left + 2 * PICTURE_MARGIN,
      height: bottom - top + 2 * PICTURE_MARGIN,
    };
    // The app does not say where its picture lies, so an unseen box around all else decides that.
    const border = repeatably(
      0,
      () => "picture_border",
      () => newElement({ type: "rectangle", ...view, opacity: 0 }),
    );
    const scale = pictureScale(view);
    await document.fonts.load("14px Helvetica");
    const data = await exportToBlob({
      elements: [...elements, border],
      appState: settingsOf(this.tracker.parts),
      files: filesOf(this.tracker.parts),
      exportPadding: 0,
      getDimensions: (width: number, height: number) => ({
        width: Math.ceil(width * scale),
        height: Math.ceil(height * scale),
        scale,
      }),
      mimeType: PICTURE_ENCODING.type,
      quality: PICTURE_ENCODING.quality,
    });
    return { data, view };
  }

  close(): void {
    this.drawing.scene.destroy();
  }

  private get elements() {
    return this.drawing.scene.getNonDeletedElements();
  }
}
