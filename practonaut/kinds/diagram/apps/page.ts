/** What an app's page script provides. It is bundled to `dist/page.js`, beside `dist/page.css`. */

/** A document, cut up so that only the changed parts travel. */
export type Parts = Record<string, string>;

export interface Patch {
  put: Parts;
  removed: string[];
}

export function between(from: Parts, to: Parts): Patch {
  return {
    put: Object.fromEntries(Object.entries(to).filter(([key, part]) => from[key] !== part)),
    removed: Object.keys(from).filter((key) => !(key in to)),
  };
}

export function patched(parts: Parts, patch: Patch): Parts {
  const result = { ...parts, ...patch.put };
  for (const key of patch.removed) delete result[key];
  return result;
}

export function isEmpty(patch: Patch): boolean {
  return !patch.removed.length && !Object.keys(patch.put).length;
}

/** A resolved action: `params` has the JSON names of `action.proto`. */
export interface Action {
  name: string;
  params: Record<string, unknown>;
  /** The id for what it creates. */
  created: string;
  /** Seeds the app's randomness. */
  seed: number;
}

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export function middleOf({ x, y, width, height }: Box): { x: number; y: number } {
  return { x: x + width / 2, y: y + height / 2 };
}

/** The app refuses an action. Each bundle has its own copy of the class, so callers check `name`. */
export class AppRefusal extends Error {
  override name = "AppRefusal";
}

/** The real app with nothing on screen, working on many documents in turn. Calls must not overlap. */
export interface Workbench {
  /** Loads a file as the app does. */
  load(document: string): Promise<Parts>;
  open(parts: Parts): Promise<Sheet>;
}

/** One document on the workbench. */
export interface Sheet {
  apply(patch: Patch): Promise<void>;
  /** Has the app's own editing code do it, and gives what changed. A refusal changes nothing. */
  perform(action: Action): Promise<Patch>;
  export(format: "document" | "svg" | "png"): Promise<Blob>;
  /** A WebP at `pictureScale`, and the part of the board that it shows. */
  picture(): Promise<{ data: Blob; view: Box }>;
  close(): void;
}

/** The most pixels along a side of an exported PNG. */
export const LARGEST_PNG = 1600;
export const PICTURE_ENCODING = { type: "image/webp", quality: 0.6 };
const SHARPEST_SCALE = 1.5;
const MOST_PIXELS = 5e6;
const LONGEST_SIDE = 8000;

/** Sharp where a board is small. A large one gets as many pixels as a report can afford. */
export function pictureScale({ width, height }: Box): number {
  const affordable = Math.sqrt(MOST_PIXELS / (width * height));
  return Math.min(SHARPEST_SCALE, affordable, LONGEST_SIDE / Math.max(width, height));
}

export interface EditorOptions {
  theme: "light" | "dark";
  language: "en" | "de";
  readOnly: boolean;
  /** It has the page to itself, and so every key is meant for it. */
  alone?: boolean;
}

/** The real editor, on screen. No dialog, link or library leads out of it. */
export interface Editor {
  /** Replaces the document, forgets the editor's own undo stack, and brings the board into view. */
  show(parts: Parts): Promise<void>;
  /** Brings the whole board into view. */
  fit(): void;
  /** Whether the whole board is in view. */
  showsAll(): boolean;
  /** Whether a gesture is under way, or a menu is open that a change of the view would close. */
  isBusy(): boolean;
  /**
   * Takes in a change made elsewhere. False if a gesture under way kept some of it out, or with
   * `allOrNothing` all of it.
   */
  apply(patch: Patch, allOrNothing?: boolean): Promise<boolean>;
  /** Empties the editor's own undo and redo stacks. */
  forgetUndo(): void;
  /** What finished gestures have changed since the last call. `settle` first ends any typing. */
  take(settle: boolean): Promise<Patch>;
  /** Whether it holds work that `take` has not given yet, finished or not. */
  hasUntaken(): boolean;
  /** Called when a gesture has finished, so that `take` may have something. */
  onGesture(listener: () => void): void;
  /** Where a box of the board is now, in pixels from the top left of the editor. */
  toScreen(box: Box): Box;
  /** The ids of what is selected. */
  selected(): string[];
  /** Called after a scroll, a zoom or a resize. */
  onView(listener: () => void): void;
  configure(options: Partial<EditorOptions>): void;
  close(): void;
}

/** An edit, carried over to a document that has changed since the edit began. */
export interface Rebased {
  patch: Patch;
  /** The items that both have changed. The patch discards the other change to each, and no more. */
  overrides: string[];
}

/** The exports of `dist/page.js`. It finds its fonts beside itself. */
export interface AppPage {
  createWorkbench(): Promise<Workbench>;
  mountEditor(container: HTMLElement, options: EditorOptions): Promise<Editor>;
  /** True for a gesture that left the board as it was, whatever the app has noted down for itself. */
  changesNothing(edit: Patch, base: Parts): boolean;
  /** The texts that an edit has written. */
  typedIn(edit: Patch, base: Parts): string[];
  /** Moves an edit from `base` onto `latest`. Null if the two together make no whole document. */
  rebase(edit: Patch, base: Parts, latest: Parts): Promise<Rebased | null>;
}
