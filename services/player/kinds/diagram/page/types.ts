/** What the server sends about a diagram. Ids are the document's own. */
import type { Action, Box, Parts, Patch } from "#diagram/page";
import type { Entry, SessionStart } from "../../../page/types";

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

export interface Parameter {
  name: string;
  kind: string;
  required: boolean;
  isList: boolean;
  choices: string[];
}

export interface DiagramEntry extends Entry {
  action: Action | null;
  put: Board;
  removed: string[];
  patch: Patch;
}

export interface DiagramStart extends SessionStart {
  board: Board;
  parts: Parts;
  document: string | null;
  actions: Record<string, Parameter[]>;
}
