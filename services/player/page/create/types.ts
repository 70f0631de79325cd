/** What the server sends about drafts. */

export type Field = "name" | "title" | "prompt" | "answer";
export type Way = "proposed" | "free" | "filled" | "contains" | "also";

/** What the person accepts in place of one value. */
export interface Loosening {
  way: Way;
  /** One text a line. */
  text: string;
  ignore_case: boolean;
}

export interface Recording {
  session: string;
  /** The take that it will stand in for. */
  replaces: string | null;
}

export interface Saved {
  folder: string;
  prompt: string;
  /** The goal, by language. */
  sentences: Record<string, string[]>;
}

export interface Draft {
  id: string;
  kind: string;
  app: string;
  start_name: string;
  version: number;
  changed: number;
  takes: string[];
  based_on: string | null;
  recording: Recording | null;
  ticks: Record<string, boolean>;
  options: Record<string, boolean>;
  loosenings: Record<string, Loosening>;
  texts: Record<Field, string>;
  /** What another tab had typed into a field. */
  overwritten: Partial<Record<Field, string[]>>;
  saved: Saved | null;
  /** Changes whenever the goal may have. */
  inputs: string;
}

/** One that a condition demands. */
export interface Value {
  key: string;
  text: string;
  ways: Way[];
  /** Neither the prompt nor the start gives it. */
  ungiven: boolean;
}

export interface Choice {
  key: string;
  text: string;
  asked: boolean;
  /** It names a new step that is not asked for. */
  dependent: boolean;
  /** The other take does not meet it. */
  unconfirmed: boolean;
  /** All its values are free. */
  free: boolean;
  values: Value[];
}

export interface TakeReview {
  /** What it changed, as an SVG or in words. */
  picture: string;
  changes: string[] | null;
  only_here: string[];
  /** Why it does not meet the goal. Null while there is no goal. */
  faults: string[] | null;
}

export interface Review {
  inputs: string;
  language: string;
  takes: Record<string, TakeReview>;
  contradictory: boolean;
  choices: Choice[];
  fixed: string[];
  notes: string[];
  /** Lines that are proposed for the app's profile. */
  profile: string[];
  /** Why it cannot be saved as it is. */
  problem: string;
  /** Names this goal to the server. */
  goal: string;
}
