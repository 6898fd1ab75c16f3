import type { Cutoff } from '../domain/baseline.ts';

/** Where a number turns into a loss: past the baseline's median, and past the start of its worst 5%. */
export function cutoffsOf(values: readonly number[], worse: Cutoff['worse']): Cutoff[] {
  if (values.length === 0) return [];
  const bestFirst = Float64Array.from(values).sort();
  if (worse === 'lower') bestFirst.reverse();
  const at = (share: number): number => bestFirst[Math.ceil(share * bestFirst.length) - 1] ?? 0;
  // On a short scale, or with a time-out, a quantile may be the worst value there is, and nothing could be past it.
  const passable = (share: number): number =>
    at(share) === at(1) ? (bestFirst.findLast((value) => value !== at(1)) ?? at(1)) : at(share);
  const [median, tail] = [passable(0.5), passable(0.95)];
  return [
    { quantile: 'p50', threshold: median, worse },
    // The median's series has that cutoff already, and two would page twice.
    { quantile: 'p95', threshold: tail === median ? at(0.95) : tail, worse },
  ];
}
