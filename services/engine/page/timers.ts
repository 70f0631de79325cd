/**
 * Lets each input find the page as it is after a short pause, however soon it comes.
 * For example, bpmn-js swallows a click for 400 ms after a drag.
 */

const PAUSE_MILLISECONDS = 500;

/** Returns a function that runs, at once, the timers that such a pause would have run. */
export function trackTimers(): () => void {
  const start = window.setTimeout.bind(window);
  const clear = window.clearTimeout.bind(window);
  const waiting = new Map<number, { due: number; delay: number; run: () => void }>();
  const setTimeout = (callback: (...values: unknown[]) => void, delay = 0, ...rest: unknown[]) => {
    const run = () => {
      clearTimeout(id);
      callback(...rest);
    };
    const id = start(run, delay);
    const due = performance.now() + delay;
    if (delay <= PAUSE_MILLISECONDS) waiting.set(id, { due, delay, run });
    return id;
  };
  const clearTimeout = (id: number) => {
    waiting.delete(id);
    clear(id);
  };
  Object.assign(window, { setTimeout, clearTimeout });
  const runTimers = (longestDelay: number) => {
    for (const [id, { delay, run }] of [...waiting].sort(([, a], [, b]) => a.due - b.due)) {
      if (delay <= longestDelay && waiting.has(id)) run();
    }
  };
  // One input can hold several keys, and a busy browser takes the next before it runs any timer.
  window.addEventListener("keyup", () => runTimers(0), true);
  return () => runTimers(PAUSE_MILLISECONDS);
}
