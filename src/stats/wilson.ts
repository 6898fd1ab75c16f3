export const Z_95 = 1.959963984540054;

export interface Interval {
  low: number;
  high: number;
}

/** The 95% Wilson score interval for `k` out of `n`. With no trials, any rate is possible. */
export function wilson(k: number, n: number): Interval {
  if (n <= 0) return { low: 0, high: 1 };
  const z2 = Z_95 * Z_95;
  const centre = (k + z2 / 2) / (n + z2);
  const half = (Z_95 * Math.sqrt(Math.max(0, (k * (n - k)) / n) + z2 / 4)) / (n + z2);
  return { low: k <= 0 ? 0 : centre - half, high: k >= n ? 1 : centre + half };
}
