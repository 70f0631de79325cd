/** What the Player's server sends. A kind adds fields of its own to `Entry` and `SessionStart`. */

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

/** Whether a person may still change the session. */
export function takesChanges({ ended, purpose }: SessionInfo): boolean {
  return !ended && purpose !== "bench" && purpose !== "demonstration";
}

export interface Entry {
  revision: number;
  /** The id of the request that made it. */
  request: string;
  byPerson: boolean;
  agent: string;
  /** An action's name, "undo", "reset" or "edit". */
  name: string;
  action: { name: string } | null;
  undoes: [number, number] | null;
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

export interface SessionStart {
  /** The kind of its app. */
  kind: string;
  info: SessionInfo;
  prompt: string;
  conditions: Finding[];
  /** The name for its export, and the command that judges that file. Some apps have none. */
  file: string | null;
  checkCommand: string;
  canUndo: boolean;
  /** It is in another language than the page, and its task has the page's too. */
  isTranslatable: boolean;
  /** Words for the things in its app, in the page's language. */
  terms: Record<string, string>;
}
