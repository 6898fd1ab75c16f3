import { kl } from './kl.ts';

/** The log likelihood ratio for "rate `x` in `n` trials is higher than rate `y` in `m`". It is 0 unless `x > y`. */
export function gTest(x: number, n: number, y: number, m: number): number {
  if (x <= y) return 0;
  const pooled = (n * x + m * y) / (n + m);
  return n * kl(x, pooled) + m * kl(y, pooled);
}
