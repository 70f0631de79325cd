/** Makes the page's randomness follow from a seed, so that replayed inputs make the same ids. */

/** The SFC32 generator. */
function generator([a = 0, b = 0, c = 0, counter = 0]: number[]): () => number {
  return () => {
    const drawn = (a + b + counter++) >>> 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) >>> 0;
    c = (((c << 21) | (c >>> 11)) + drawn) >>> 0;
    return drawn;
  };
}

export function seedRandomness(seed: number[]): void {
  // Two generators, since how many plain numbers a drag uses depends on the timing of its frames.
  const nextNumber = generator(seed);
  const nextForId = generator([...seed].reverse());
  Math.random = () => nextNumber() / 2 ** 32;
  crypto.getRandomValues = (array) => {
    const { buffer, byteOffset, byteLength } = array as ArrayBufferView;
    const bytes = new Uint8Array(buffer, byteOffset, byteLength);
    bytes.set(bytes.map(nextForId));
    return array;
  };
}
