/** Runs commands in the hidden app, which holds the documents of many sessions. */
import type { Sheet, Workbench } from "#diagram/page";
import type { Runner } from "./command";

// The host sends a forgotten document again, so this only bounds the memory.
const MOST_SHEETS = 1000;
// A command with this session brings its own document, which is not kept.
const NO_SESSION = "";

export function workbenchRunner(workbench: Workbench): Runner {
  // By session, the least recently used first.
  const sheets = new Map<string, Sheet>();
  const forget = (session: string) => {
    sheets.get(session)?.close();
    sheets.delete(session);
  };
  const keep = (session: string, sheet: Sheet) => {
    sheets.delete(session);
    sheets.set(session, sheet);
    if (sheets.size > MOST_SHEETS) forget(sheets.keys().next().value ?? NO_SESSION);
  };
  return async (command) => {
    const { session, sync, whole } = command;
    if (command.load !== undefined) {
      return { patch: { put: await workbench.load(command.load), removed: [] } };
    }
    if (whole || command.drop) forget(session);
    if (command.drop) return {};
    const sheet = whole ? await workbench.open(sync?.put ?? {}) : sheets.get(session);
    if (!sheet) return { missing: true };
    keep(session, sheet);
    if (sync && !whole) await sheet.apply(sync);
    if (command.perform) return { patch: await sheet.perform(command.perform) };
    const format = command.export ?? "document";
    const answer = format === "webp" ? await sheet.picture() : { data: await sheet.export(format) };
    forget(NO_SESSION);
    return answer;
  };
}
