/** What the Player's server sends. Ids are the document's own. */
import type { Action, Box, Parts, Patch } from "../../../practonaut/kinds/diagram/apps/page";

export interface SessionInfo {
  id: string;
  task: string;
  title: string;
  app: string;
  seed: number;
  language: string;
  agent: string;
  revision: number;
  changed: number;
  helped: boolean;
  ended: boolean;
  passed: boolean | null;
  mode: "real-engine" | "model-only";
  purpose: "practice" | "bench" | "demonstration" | "recording";
}

export type ItemKind = "steps" | "arrows" | "frames" | "scenery";

export interface Item extends Partial<Box> {
  id: string;
  list: ItemKind;
  label?: string;
  name?: string;
  shape?: string;
  stroke?: string;
  fill?: string;
  kind?: string;
  frame?: string;
  groups?: string[];
  from?: string | null;
  to?: string | null;
  heads?: string;
  event?: string;
  condition?: string;
  is_default?: boolean;
  points?: [number, number][];
}

export type Board = Partial<Record<ItemKind, Omit<Item, "list">[]>>;

export interface Entry {
  revision: number;
  byPerson: boolean;
  agent: string;
  /** An action's name, "undo", "reset" or "edit". */
  name: string;
  action: Action | null;
  undoes: [number, number] | null;
  put: Board;
  removed: string[];
  patch: Patch;
  confirmed: boolean;
}

export interface Finding {
  id: string;
  text: string;
  formal: string;
  met?: boolean;
  lost_after?: number;
}

export interface Verdict {
  passed: boolean;
  revision?: number;
  /** That of its sentences. */
  language: string;
  conditions: Finding[];
  errors: { text: string; ids?: string[]; condition?: string }[];
}

export interface Parameter {
  name: string;
  kind: string;
  required: boolean;
  isList: boolean;
  choices: string[];
}

export interface SessionStart {
  info: SessionInfo;
  prompt: string;
  conditions: Finding[];
  board: Board;
  parts: Parts;
  document: string | null;
  /** The name for its export, and the command that judges that file. */
  file: string;
  checkCommand: string;
  /** It is in another language than the page, and its task has the page's too. */
  isTranslatable: boolean;
  /** The words for shapes and colours. */
  terms: Record<string, string>;
  actions: Record<string, Parameter[]>;
}
