/** Stands in for the app's sources of randomness, so that the same action gives the same bytes. */

// The Park-Miller generator.
const MULTIPLIER = 48271;
const MODULUS = 2147483647;
// A prime that keeps the sequences of neighbouring seeds apart.
const SEED_SPACING = 7919;

let state: number | undefined;
let nextId: (() => string) | undefined;

export class Random {
  next(): number {
    if (state === undefined) return Math.random();
    state = (state * MULTIPLIER) % MODULUS;
    return state / MODULUS;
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
  state = seed * SEED_SPACING + 1;
  nextId = () => idOf(++count);
  Date.now = () => 1;
  try {
    return work();
  } finally {
    state = undefined;
    nextId = undefined;
    Date.now = clock;
  }
}
