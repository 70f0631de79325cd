/** Follows the timers that no step waits for but a verdict does, since one may be an autosave. */
import { keepListening } from "./dom";

// A quicker timer animates the page. A slower one may end a login, and would hold a verdict up.
const SHORTEST_MILLISECONDS = 100;
const LONGEST_MILLISECONDS = 10_000;
// A timer that starts later than this after an input is not put down to it.
const REACTION_MILLISECONDS = 5000;
const INPUT_EVENTS = ["input", "change", "keydown", "pointerup", "drop"];

// Frames share the timers, and `performance.now` starts anew in each.
const now = Date.now;

type Timer = {
  // Whether it has yet to run since the last input.
  isOwed: boolean;
  document: Document;
  // Of an interval that runs whatever the agent does. One more run of it saves the wait.
  runNow?: () => void;
};

export class LateTimers {
  pending = new Set<Timer>();
  // Those that have run since the last input, by delay and code. One that starts again is a loop.
  done = new Set<string>();
  hasNewlyRun = false;
  hasHadInput = false;
  // While a timer that an input started runs. A debounce may start anew then, for its remaining time.
  isReacting = false;
  // Until the first, the loading of the page counts as one.
  lastInput = now();

  onInput(): void {
    this.hasHadInput = true;
    this.lastInput = now();
    this.done.clear();
    for (const timer of this.pending) timer.isOwed = true;
  }

  /** Says whether a timer is still to be waited for, and whether one has run since the last call. */
  catchUp(): { is_waiting: boolean; has_run: boolean } {
    for (const timer of [...this.pending]) {
      // A timer never runs if its frame was removed.
      if (!timer.document.defaultView) this.pending.delete(timer);
      else if (timer.isOwed && this.pending.has(timer)) timer.runNow?.();
    }
    const hasRun = this.hasNewlyRun;
    this.hasNewlyRun = false;
    return { is_waiting: [...this.pending].some((timer) => timer.isOwed), has_run: hasRun };
  }
}

export function trackLateTimers(all: LateTimers): void {
  const timers = new Map<unknown, Timer>();
  const forget = (id: unknown) => {
    const timer = timers.get(id);
    if (timer) all.pending.delete(timer);
    timers.delete(id);
  };
  for (const name of ["setTimeout", "setInterval"] as const) {
    const start = window[name].bind(window);
    const tracked = (handler: TimerHandler, timeout?: number, ...values: unknown[]) => {
      const delay = Number(timeout) || 0;
      const isLate = delay > SHORTEST_MILLISECONDS && delay <= LONGEST_MILLISECONDS;
      if (typeof handler !== "function" || !isLate) return start(handler, timeout, ...values);
      const key = `${delay} ${Function.prototype.toString.call(handler)}`;
      const isReaction = now() - all.lastInput < REACTION_MILLISECONDS;
      const timer: Timer = {
        isOwed: (isReaction || all.isReacting) && !all.done.has(key),
        document,
      };
      const run = () => {
        if (timer.isOwed) {
          all.done.add(key);
          all.hasNewlyRun = true;
        }
        all.isReacting = timer.isOwed && isReaction;
        timer.isOwed = false;
        if (name === "setTimeout") forget(id);
        else timer.runNow = runNow;
        try {
          handler.apply(window, values);
        } finally {
          all.isReacting = false;
        }
      };
      const runNow = () => {
        try {
          run();
        } catch (error) {
          reportError(error);
        }
      };
      // An interval that an input starts may be a debounce, which looks at the clock.
      if (name === "setInterval" && !all.hasHadInput) timer.runNow = runNow;
      const id = start(run, timeout);
      timers.set(id, timer);
      all.pending.add(timer);
      return id;
    };
    Object.assign(window, { [name]: tracked });
  }
  for (const name of ["clearTimeout", "clearInterval"] as const) {
    const clear = window[name].bind(window);
    const tracked = (id?: number) => {
      forget(id);
      clear(id);
    };
    Object.assign(window, { [name]: tracked });
  }
  const onInput = () => all.onInput();
  keepListening(() => {
    for (const name of INPUT_EVENTS) window.addEventListener(name, onInput, true);
  });
}
