/** The real editor on screen, reporting each finished gesture as a patch. */
import { CaptureUpdateAction, Excalidraw, getCommonBounds, MainMenu } from "@excalidraw/excalidraw";
import type {
  AppState,
  ExcalidrawImperativeAPI,
  ExcalidrawProps,
} from "@excalidraw/excalidraw/types";
import { createElement } from "react";
import { flushSync } from "react-dom";
import { createRoot, type Root } from "react-dom/client";
import type { Box, Editor, EditorOptions, Parts, Patch } from "../../page";
import { loadFontsOf } from "./fonts";
import {
  ChangeTracker,
  type Element,
  elementsOf,
  filesOf,
  isDrawable,
  isKept,
  settingsOf,
} from "./parts";

const LOCKED_DOWN: ExcalidrawProps = {
  aiEnabled: false,
  validateEmbeddable: false,
  onLinkOpen: (_, event) => event.preventDefault(),
  UIOptions: {
    tools: { image: false },
    canvasActions: { loadScene: false, export: false, saveAsImage: false, saveToActiveFile: false },
  },
};
// Room for the app's own toolbars, and for the style panel that a selection opens on the left.
const MARGINS = { top: 90, bottom: 70, left: 230, right: 30 };
const NARROW_MARGINS = { top: 70, bottom: 70, left: 8, right: 8 };
// Below this width the app has its phone layout, with no panel at the side.
const NARROW = 730;
const PADDING = { across: 40, down: 60 };
const EMPTY_BOUNDS = [0, 0, 400, 200] as const;
const FIELD_ENDS = ["change", "focusout"];

export async function mountEditor(container: HTMLElement, options: EditorOptions): Promise<Editor> {
  const editor = new DrawingEditor(container, { ...options });
  await editor.mounted;
  return editor;
}

class DrawingEditor implements Editor {
  readonly mounted: Promise<void>;
  private readonly root: Root;
  private readonly fixed: ExcalidrawProps;
  private api!: ExcalidrawImperativeAPI;
  private tracker = new ChangeTracker();
  private undrawable: Element[] = [];
  /** A field that changes the drawing as it is used: a frame's name, a colour, the opacity. */
  private field: HTMLInputElement | null = null;
  private readonly closing = new AbortController();

  constructor(
    private readonly container: HTMLElement,
    private readonly options: EditorOptions,
  ) {
    let ready = () => {};
    this.mounted = new Promise((resolve) => {
      ready = resolve;
    });
    const { ClearCanvas, Help, SearchMenu } = MainMenu.DefaultItems;
    const items = Object.entries({ SearchMenu, Help, ClearCanvas }).map(([key, item]) =>
      createElement(item, { key }),
    );
    this.fixed = {
      ...LOCKED_DOWN,
      children: createElement(MainMenu, null, ...items),
      handleKeyboardGlobally: options.alone,
      excalidrawAPI: (api) => {
        this.api = api;
      },
      onChange: (_, state) => state.isLoading || ready(),
    };
    this.listen(["input", ...FIELD_ENDS], ({ type, target }) => {
      this.field = type === "input" && target instanceof HTMLInputElement ? target : null;
    });
    // What a press takes hold of depends on the move before it, which React may not have drawn yet.
    this.listen(["pointerdown"], () => flushSync(() => this.api.refresh()));
    this.root = createRoot(container);
    this.configure({});
  }

  configure(change: Partial<EditorOptions>): void {
    const { theme, language, readOnly } = Object.assign(this.options, change);
    const chosen = {
      theme,
      langCode: language === "de" ? "de-DE" : "en",
      viewModeEnabled: readOnly,
    };
    this.root.render(createElement(Excalidraw, { ...this.fixed, ...chosen }));
  }

  async show(parts: Parts): Promise<void> {
    const tracker = new ChangeTracker();
    const elements = tracker.apply({ put: parts, removed: [] }, []);
    await loadFontsOf(elements);
    this.tracker = tracker;
    const viewBackgroundColor = settingsOf(parts).viewBackgroundColor ?? "#ffffff";
    const appState = { viewBackgroundColor, selectedElementIds: {}, ...this.viewOf(elements) };
    this.put(elements, parts, appState);
    this.forgetUndo();
  }

  forgetUndo(): void {
    this.api.history.clear();
  }

  fit(): void {
    this.api.updateScene({ appState: this.viewOf(this.api.getSceneElements()) as AppState });
  }

  showsAll(): boolean {
    const drawn = this.api.getSceneElements();
    if (!drawn.length) return true;
    const [left, top, right, bottom] = getCommonBounds(drawn);
    const box = this.toScreen({ x: left, y: top, width: right - left, height: bottom - top });
    const { clientWidth, clientHeight } = this.container;
    return (
      Math.min(box.x, box.y) >= 0 &&
      box.x + box.width <= clientWidth &&
      box.y + box.height <= clientHeight
    );
  }

  isBusy(state: AppState = this.api.getAppState()): boolean {
    return !!(
      state.cursorButton === "down" ||
      state.newElement ||
      state.multiElement ||
      state.editingTextElement ||
      this.field?.isConnected
    );
  }

  async apply(patch: Patch, allOrNothing = false): Promise<boolean> {
    await loadFontsOf(elementsOf(patch.put));
    const all = [...this.api.getSceneElementsIncludingDeleted(), ...this.undrawable];
    const isUnsent = (e: Element) => this.tracker.isChanged(e) && `e:${e.id}` in this.tracker.parts;
    const inUse = [...all.filter(isUnsent).map(({ id }) => id), ...this.beingLabelled];
    const keptOut = new Set(inUse.map((id) => `e:${id}`));
    const put = Object.entries(patch.put).filter(([key]) => !keptOut.has(key));
    const removed = patch.removed.filter((key) => !keptOut.has(key));
    const isAll =
      put.length + removed.length === Object.keys(patch.put).length + patch.removed.length;
    if (allOrNothing && !isAll) return false;
    this.put(this.tracker.apply({ put: Object.fromEntries(put), removed }, all), patch.put);
    return isAll;
  }

  async take(settle: boolean): Promise<Patch> {
    if (settle) flushSync(() => this.field?.blur());
    if (settle && this.isBusy()) {
      const leave = new KeyboardEvent("keydown", { key: "Escape", bubbles: true });
      const typing = this.container.querySelector("textarea");
      flushSync(() => (typing ?? this.container.firstElementChild)?.dispatchEvent(leave));
    }
    if (!this.isMounted || this.isBusy()) return { put: {}, removed: [] };
    const patch = this.tracker.take(this.kept);
    for (const [id, file] of Object.entries(this.api.getFiles())) {
      const used = Object.values(patch.put).some((part) => part.includes(id));
      if (used && !(`f:${id}` in this.tracker.parts)) {
        patch.put[`f:${id}`] = this.tracker.parts[`f:${id}`] = JSON.stringify(file);
      }
    }
    return patch;
  }

  hasUntaken(): boolean {
    return this.isMounted && this.tracker.hasChanges(this.kept);
  }

  onGesture(listener: () => void): void {
    this.api.onChange((_, state) => this.isBusy(state) || listener());
    this.listen(FIELD_ENDS, () => setTimeout(listener));
  }

  toScreen({ x, y, width, height }: Box): Box {
    const { scrollX, scrollY, zoom } = this.api.getAppState();
    const scale = zoom.value;
    return {
      x: (x + scrollX) * scale,
      y: (y + scrollY) * scale,
      width: width * scale,
      height: height * scale,
    };
  }

  selected(): string[] {
    return Object.keys(this.api.getAppState().selectedElementIds);
  }

  onView(listener: () => void): void {
    this.api.onScrollChange(listener);
  }

  close(): void {
    this.closing.abort();
    this.root.unmount();
  }

  /** Once it is closed or has crashed, the app's scene is empty, though nobody deleted anything. */
  private get isMounted(): boolean {
    return !!this.container.querySelector(".excalidraw");
  }

  private get kept(): Element[] {
    return [...this.api.getSceneElements().filter(isKept), ...this.undrawable];
  }

  /** The text that is open for typing, and its container. */
  private get beingLabelled(): string[] {
    const text = this.api.getAppState().editingTextElement;
    return text?.type === "text" ? [text.id, text.containerId ?? text.id] : [];
  }

  private listen(types: string[], listener: (event: Event) => void): void {
    const options = { capture: true, signal: this.closing.signal };
    for (const type of types) this.container.addEventListener(type, listener, options);
  }

  private put(elements: Element[], parts: Parts, appState?: Partial<AppState>): void {
    this.undrawable = elements.filter((element) => !isDrawable(element));
    const scene = { elements: elements.filter(isDrawable), appState: appState as AppState };
    const sent = scene.elements.filter((element) => !this.tracker.isChanged(element));
    flushSync(() => this.api.updateScene({ ...scene, captureUpdate: CaptureUpdateAction.NEVER }));
    // The app gives a missing index to each element, which is no edit of the person's.
    this.tracker.markSeen(sent);
    const files = Object.values(filesOf(parts));
    if (files.length) this.api.addFiles(files);
  }

  private viewOf(elements: readonly Element[]): Partial<AppState> {
    const drawn = elements.filter(isDrawable);
    const [left, top, right, bottom] = drawn.length ? getCommonBounds(drawn) : EMPTY_BOUNDS;
    const { clientWidth, clientHeight } = this.container;
    const margins = clientWidth < NARROW ? NARROW_MARGINS : MARGINS;
    const width = clientWidth - margins.left - margins.right;
    const height = clientHeight - margins.top - margins.bottom;
    const fit = Math.min(
      1,
      width / (right - left + PADDING.across),
      height / (bottom - top + PADDING.down),
    );
    // A whole percentage if there is one. A vast drawing opens below the app's own least zoom.
    const scale = Math.floor(fit * 100) / 100 || fit;
    return {
      zoom: { value: scale } as AppState["zoom"],
      scrollX: Math.round((margins.left + width / 2) / scale - (left + right) / 2),
      scrollY: Math.round((margins.top + height / 2) / scale - (top + bottom) / 2),
    };
  }
}
