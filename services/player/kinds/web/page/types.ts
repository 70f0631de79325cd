/** What the Player's server sends about a web session, and the inputs that it takes. */
import type { Entry, SessionStart } from "../../../page/types";

export interface WebStart extends SessionStart {
  /** The revisions of which a bench has kept a screenshot. */
  pictured: number[];
}

export interface Target {
  role: string;
  name?: string;
  within?: string;
}

export interface WebEntry extends Entry {
  /** Its name is empty for an input that only led up to another. A reset has none. */
  action: { name: string; params: Record<string, unknown> } | null;
  target: Target | null;
  destination: Target | null;
  url: string;
  changesRows: boolean;
}

/** The engine's page as it is now. */
export interface Image {
  number: number;
  picture: string | null;
  tabs: string[];
  tab: number;
  asksForFile: boolean;
  clipboard: string;
}

export interface PageText {
  page: string;
  controls: { ref: string; role: string; name: string }[];
}

export interface Point {
  x: number;
  y: number;
}

/** As in `input.proto`. */
export interface Input {
  click?: Point & { button: string; count: number; continues: boolean };
  drag?: { path: Point[] };
  scroll?: Point & { dx: number; dy: number };
  type?: string;
  key?: string;
  modifiers?: string[];
}

export const SCREEN = { width: 1280, height: 720 };
