import { Z_95 } from './wilson.ts';

const Z_POWER_80 = 0.8416212335729143;

/** Cases for each of two variants to tell pass rates `p1` and `p2` apart: two-sided 5%, 80% power, unpaired. */
export function casesNeeded(p1: number, p2: number): number {
  if (p1 === p2) return Infinity;
  const mean = (p1 + p2) / 2;
  const spread = Z_95 * Math.sqrt(2 * mean * (1 - mean)) + Z_POWER_80 * Math.sqrt(p1 * (1 - p1) + p2 * (1 - p2));
  return Math.ceil((spread / (p1 - p2)) ** 2);
}

/** The smallest drop from `p1` that `n` cases reveal on those terms: 0.05 for 95% to 90%. Undefined if none is. */
export function smallestDetectable(n: number, p1: number): number | undefined {
  if (casesNeeded(p1, 0) > n) return undefined;
  let [hidden, revealed] = [0, p1];
  while (revealed - hidden > 1e-9) {
    const drop = (hidden + revealed) / 2;
    if (casesNeeded(p1, p1 - drop) <= n) revealed = drop;
    else hidden = drop;
  }
  return revealed;
}
