/** What every view gets from the page's frame: the person's settings, and ways to report. */
import { createContext, useContext } from "react";
import type { Language, Say } from "./words";

export interface Shell {
  language: Language;
  theme: "light" | "dark";
  say: Say;
  /** Where banners float, so that they move nothing. */
  banners: HTMLElement | null;
  /** Runs a task, and shows its failure. */
  attempt(task: () => Promise<unknown>): Promise<void>;
  /** Tells screen readers. */
  announce(text: string): void;
}

export const ShellContext = createContext<Shell>(null as never);

export function useShell(): Shell {
  return useContext(ShellContext);
}
