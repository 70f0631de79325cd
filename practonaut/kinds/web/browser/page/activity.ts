/**
 * Tells when a page has done what an input started: its short timers, its database transactions
 * and its changes to the DOM. Python watches the network.
 */
import { keepListening } from "./dom";
import { LateTimers, trackLateTimers } from "./timers";

// A timer of up to this long is waited for, such as one that delays a search while one types.
const SHORT_TIMER_MILLISECONDS = 500;
// A timer that was started by this many timers in a row is a loop.
const LONGEST_TIMER_CHAIN = 3;
const WORK_MILLISECONDS = 1500;
// For a page that changes in every frame, as it does while a script animates it.
const MOTION_MILLISECONDS = 600;
const ENDLESS_MOTION_MILLISECONDS = 50;
const SLOWEST_FRAME_MILLISECONDS = 200;
const FRAME_MILLISECONDS = 17;
const POLL_MILLISECONDS = 4;
// By the real clock. Python takes a page that is silent for much longer to be frozen.
const LONGEST_MILLISECONDS = 8000;

type Timer = { due: number; delay: number };

class Activity {
  changes = 0;
  timers = new Set<Timer>();
  // The delays of timers that have been seen to go on without end.
  endlessDelays = new Set<number>();
  lateTimers = new LateTimers();
  movesEndlessly = false;
  transactions = new Set<IDBTransaction>();
  documents = new Set<WeakRef<Document>>();
  // Why the browser would not send a form, and what was copied, since the last reading.
  invalid: { element: HTMLElement; message: string }[] = [];
  copied: Record<string, string> | undefined;
}

function activityOfParent(): Activity | undefined {
  if (!window.frameElement) return undefined;
  return (parent as { __practonaut?: { activity: Activity } }).__practonaut?.activity;
}

/** Frames of one origin share it. */
export const activity: Activity = activityOfParent() ?? new Activity();

const now = performance.now.bind(performance);
const startTimer = window.setTimeout.bind(window);
const requestFrame = window.requestAnimationFrame.bind(window);
const whenIdle = scheduler.postTask.bind(scheduler);
const sleep = (milliseconds: number) => new Promise((wake) => startTimer(wake, milliseconds));

/** Resolves once a frame is drawn and no task is waiting: with false if that takes too long. */
export function nextFrame(): Promise<boolean> {
  return new Promise((resolve) => {
    requestFrame(() => whenIdle(() => resolve(true), { priority: "background" }));
    // A frame of another origin is not drawn while it is out of view.
    startTimer(() => resolve(window !== top), SLOWEST_FRAME_MILLISECONDS);
  });
}

function trackTimers(): void {
  const timers = new Map<unknown, Timer>();
  let chain = 0;
  const forget = (id: unknown) => {
    const timer = timers.get(id);
    if (timer) activity.timers.delete(timer);
    timers.delete(id);
  };
  const setTimeout = (handler: TimerHandler, timeout?: number, ...values: unknown[]) => {
    const delay = Number(timeout) || 0;
    if (typeof handler !== "function" || delay > SHORT_TIMER_MILLISECONDS) {
      return startTimer(handler, timeout, ...values);
    }
    const position = chain + 1;
    const id = startTimer(() => {
      forget(id);
      chain = position;
      try {
        handler.apply(window, values);
      } finally {
        chain = 0;
      }
    }, timeout);
    if (position <= LONGEST_TIMER_CHAIN && !activity.endlessDelays.has(delay)) {
      const timer = { due: now() + delay, delay };
      timers.set(id, timer);
      activity.timers.add(timer);
    }
    return id;
  };
  const clear = window.clearTimeout.bind(window);
  const clearTimeout = (id?: number) => {
    forget(id);
    clear(id);
  };
  Object.assign(window, { setTimeout, clearTimeout });
}

function trackTransactions(): void {
  const begin = IDBDatabase.prototype.transaction;
  IDBDatabase.prototype.transaction = function (...values) {
    const transaction = begin.apply(this, values);
    activity.transactions.add(transaction);
    const end = () => {
      activity.transactions.delete(transaction);
      activity.changes += 1;
    };
    transaction.addEventListener("complete", end);
    transaction.addEventListener("abort", end);
    return transaction;
  };
}

function trackChanges(): void {
  const count = () => {
    activity.changes += 1;
  };
  const observer = new MutationObserver(count);
  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  observer.observe(document, everything);
  const attach = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    // A person sees what is in a closed root, so an agent must too.
    const root = attach.call(this, { ...options, mode: "open" });
    observer.observe(root, everything);
    return root;
  };
  const noteInvalid = (event: Event) => {
    const element = event.target as HTMLInputElement;
    activity.invalid.push({ element, message: element.validationMessage });
  };
  keepListening(() => {
    window.addEventListener("scroll", count, true);
    window.addEventListener("invalid", noteInvalid, true);
  });
}

export function trackActivity(): void {
  activity.documents.add(new WeakRef(document));
  trackTimers();
  trackLateTimers(activity.lateTimers);
  trackTransactions();
  trackChanges();
}

function openDocuments(): Document[] {
  const open = [];
  for (const reference of activity.documents) {
    const one = reference.deref();
    if (one?.defaultView) open.push(one);
    else activity.documents.delete(reference);
  }
  return open;
}

/** Ends transitions at once. Those that repeat for ever, such as a spinner's, go on. */
function finishAnimations(): void {
  for (const animation of openDocuments().flatMap((one) => one.getAnimations())) {
    const end = animation.effect?.getComputedTiming().endTime;
    const runsBriefly = typeof end === "number" && end <= WORK_MILLISECONDS;
    if (runsBriefly && animation.playState === "running" && animation.playbackRate) {
      animation.finish();
      activity.changes += 1;
    }
  }
}

function hasWork(): boolean {
  for (const timer of activity.timers) {
    // A timer never runs if its frame was removed.
    if (timer.due < now() - SHORT_TIMER_MILLISECONDS) activity.timers.delete(timer);
  }
  const isLoading = openDocuments().some((one) => one.readyState !== "complete");
  return isLoading || activity.timers.size > 0 || activity.transactions.size > 0;
}

function giveUpOnWork(): void {
  for (const { delay } of activity.timers) activity.endlessDelays.add(delay);
  activity.timers.clear();
  activity.transactions.clear();
}

/** Time as an idle machine would have taken it, so that a busy one does not give up sooner. */
class Clock {
  elapsed = 0;
  private readonly ends = now() + LONGEST_MILLISECONDS;

  get hasRunOut(): boolean {
    return this.elapsed > WORK_MILLISECONDS || now() > this.ends;
  }

  async time<T>(waiting: Promise<T>, usualMilliseconds: number): Promise<T> {
    const started = now();
    const result = await waiting;
    this.elapsed += Math.min(now() - started, 2 * usualMilliseconds);
    return result;
  }
}

/** Resolves after a whole frame in which nothing changed and nothing was left to do. */
export async function settle(): Promise<void> {
  const clock = new Clock();
  let motionStarted = 0;
  while (!clock.hasRunOut) {
    if (hasWork()) {
      await clock.time(sleep(POLL_MILLISECONDS), POLL_MILLISECONDS);
      motionStarted = clock.elapsed;
      continue;
    }
    const changes = activity.changes;
    finishAnimations();
    const isIdle = await clock.time(nextFrame(), FRAME_MILLISECONDS);
    if (isIdle && activity.changes === changes && !hasWork()) {
      activity.movesEndlessly = false;
      return;
    }
    const patience = activity.movesEndlessly ? ENDLESS_MOTION_MILLISECONDS : MOTION_MILLISECONDS;
    if (clock.elapsed - motionStarted > patience) {
      activity.movesEndlessly = true;
      return;
    }
  }
  giveUpOnWork();
}
