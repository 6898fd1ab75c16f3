import xxhash from 'xxhash-wasm';

const { h64 } = await xxhash();

/** xxh64 of the UTF-8 bytes. Any language can reproduce it, which lets a producer sample as we do. */
export function hashOf(text: string, seed = 0n): bigint {
  return h64(text, seed);
}

/** Where an id falls in [0, 1). It is sampled at every rate above that, so a 5% sample lies inside a 10% one. */
export function positionOf(id: string, seed = 0n): number {
  // The top 53 bits convert exactly. Rounding all 64 could give 1, which not even a rate of 1 would take.
  return Number(h64(id, seed) >> 11n) / 2 ** 53;
}
