/**
 * Lets each input find the page as it is after a short pause, however soon it comes.
 * For example, bpmn-js swallows a click for 400 ms after a drag.
 */

const PAUSE_MILLISECONDS = 500;

/** Returns a function that runs, at once, the timers that such a pause would have run. */
export function trackTimers(): () => void {
  const start = window.setTimeout.bind(window);
  const clear = window.clearTimeout.bind(window);
  const waiting = new Map<number, { due: number; run: () => void }>();
  const setTimeout = (callback: (...values: unknown[]) => void, delay = 0, ...rest: unknown[]) => {
    const run = () => {
      clearTimeout(id);
      callback(...rest);
    };
    const id = start(run, delay);
    if (delay <= PAUSE_MILLISECONDS) waiting.set(id, { due: performance.now() + delay, run });
    return id;
  };
  const clearTimeout = (id: number) => {
    waiting.delete(id);
    clear(id);
  };
  Object.assign(window, { setTimeout, clearTimeout });
  return () => {
    for (const [id, { run }] of [...waiting].sort(([, a], [, b]) => a.due - b.due)) {
      if (waiting.has(id)) run();
    }
  };
}
