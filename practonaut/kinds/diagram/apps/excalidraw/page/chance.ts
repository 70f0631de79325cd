/** Stands in for the app's sources of randomness, so that the same action gives the same bytes. */

let state: number | undefined;
let nextId: (() => string) | undefined;

export class Random {
  next(): number {
    if (state === undefined) return Math.random();
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  }
}

export function nanoid(): string {
  const random = () => crypto.getRandomValues(new Uint32Array(3));
  return nextId?.() ?? Array.from(random(), (number) => number.toString(36)).join("");
}

/** Runs `work` with seeded numbers, a stopped clock, and ids that `idOf` makes from a count. */
export function repeatably<T>(seed: number, idOf: (count: number) => string, work: () => T): T {
  const clock = Date.now;
  let count = 0;
  [state, nextId, Date.now] = [seed * 7919 + 1, () => idOf(++count), () => 1];
  try {
    return work();
  } finally {
    [state, nextId, Date.now] = [undefined, undefined, clock];
  }
}
