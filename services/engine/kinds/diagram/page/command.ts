/** What the engine sends to a diagram's page, and what it gets back. */
import type { Action, Box, Patch } from "#diagram/page";
import type { Answer } from "../../../page/commands";

export interface Command {
  session: string;
  /** Brings the page's copy of the document up to date first. */
  sync?: Patch;
  /** The patch in `sync` is the whole document. */
  whole?: boolean;
  load?: string;
  perform?: Action;
  export?: "document" | "svg" | "png" | "webp";
  drop?: boolean;
  /** In an editor, it marks the command that comes before an input. Another comes after. */
  seed?: number[];
  /** In an editor: end any typing. */
  settle?: boolean;
}

export interface DiagramAnswer extends Answer {
  patch?: Patch;
  view?: Box;
  selected?: string[];
  /** The page does not hold the session's document. */
  missing?: boolean;
}

export type Runner = (command: Command) => Promise<DiagramAnswer>;
