/** What the server sends about drafts. */

export type App = "excalidraw" | "bpmn";
export type Field = "name" | "title" | "prompt";
export type Option = "layout" | "free_layout";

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

export interface Draft extends Record<Option, boolean> {
  id: string;
  app: App;
  start_name: string;
  version: number;
  changed: number;
  takes: string[];
  based_on: string | null;
  recording: Recording | null;
  ticks: Record<string, boolean>;
  texts: Record<Field, string>;
  /** What another tab had typed into a field. */
  overwritten: Partial<Record<Field, string[]>>;
  saved: Saved | null;
  /** Changes whenever the goal may have. */
  inputs: string;
}

export interface Choice {
  key: string;
  text: string;
  asked: boolean;
  /** It names a new step that is not asked for. */
  dependent: boolean;
  /** The other take does not meet it. */
  unconfirmed: boolean;
}

export interface TakeReview {
  picture: string;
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
  /** Why it cannot be saved as it is. */
  problem: string;
  /** Names this goal to the server. */
  goal: string;
}
