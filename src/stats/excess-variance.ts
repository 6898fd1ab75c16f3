/** Up to this variance (a spread of 0.2) an estimate is taken as it is: that much noise is ordinary. */
const ORDINARY = 0.04;

/**
 * How much more the groups' rates vary than sampling explains, as a variance of their log odds about `rate`.
 * It is 0 where it cannot be told: with one group, or a rate of 0 or 1.
 */
export function excessVariance(groups: readonly { k: number; n: number }[], rate: number): number {
  const u = rate * (1 - rate);
  if (!(u > 0) || groups.length < 2) return 0;
  const mean = groups.reduce((total, { k, n }) => total + k / n, 0) / groups.length;
  const variance = groups.reduce((total, { k, n }) => total + (k / n - mean) ** 2, 0) / (groups.length - 1);
  const sampling = groups.reduce((total, { n }) => total + u / n, 0) / groups.length;
  const estimate = Math.max(0, variance - sampling) / u ** 2;
  if (estimate <= ORDINARY) return estimate;
  // With a few losses a group, chance alone gives huge estimates. One that stands clear of its error keeps its size.
  const squaredError = (2 * (sampling / u ** 2) ** 2) / (groups.length - 1);
  return Math.max(ORDINARY, estimate - (2 * squaredError) / estimate);
}
