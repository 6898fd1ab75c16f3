import { type Interval, wilson, Z_95 } from './wilson.ts';

/** Observations that are not independent of each other: how many, and their sum. */
export interface Cluster {
  size: number;
  sum: number;
}

function moments(clusters: readonly Cluster[]): { n: number; mean: number; variance: number } {
  const n = clusters.reduce((all, { size }) => all + size, 0);
  const mean = clusters.reduce((all, { sum }) => all + sum, 0) / n;
  return { n, mean, variance: clusters.reduce((all, { size, sum }) => all + (sum - size * mean) ** 2, 0) / n ** 2 };
}

/**
 * A 95% Wilson interval for a pass rate, on as many trials as the clusters are worth if their members always agree.
 * A suite has too few failures to estimate how far they do agree: trying to made the interval too narrow.
 */
export function clusteredRate(clusters: readonly Cluster[]): Interval {
  if (clusters.length === 0) return wilson(0, 0);
  const { n, mean } = moments(clusters);
  const worth = n ** 2 / clusters.reduce((all, { size }) => all + size ** 2, 0);
  return wilson(mean * worth, worth);
}

/** A 95% interval for the mean of paired changes, each −1, 0 or 1. */
export function clusteredChange(clusters: readonly Cluster[]): Interval {
  if (clusters.length === 0) return { low: -1, high: 1 };
  // One made-up cluster each way, as in Bonett and Price's interval, or "nothing changed" would have no width.
  const size = moments(clusters).n / clusters.length;
  const { mean, variance } = moments([...clusters, { size, sum: size }, { size, sum: -size }]);
  const half = Z_95 * Math.sqrt(variance);
  return { low: Math.max(-1, mean - half), high: Math.min(1, mean + half) };
}
