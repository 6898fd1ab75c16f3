import type { Labels } from './labels.ts';

/** `k` losses among `n` votes. Both are weighted, so neither need be whole. */
export interface Tally {
  k: number;
  n: number;
}

/** The votes cast under one combination of labels: watched slices, the turn band and watched versions. */
export interface CellTally extends Tally {
  labels: Labels;
}

export interface Bucket extends CellTally {
  minute: number;
}

/** A number is watched as two series: how often it is worse than the baseline's median, and than its worst 5%. */
export const QUANTILES = ['p50', 'p95'] as const;
export type Quantile = (typeof QUANTILES)[number];

export type SeriesState = 'ok' | 'drifting' | 'insufficient_data' | 'no_baseline' | 'stale_baseline' | 'erroring';

/** With fewer votes than this, in the baseline or in the longest window, a series cannot be called `ok`. */
export const MIN_VOTES = 30;

/** A bucket as it is stored: `e` is the weight of the lasting errors, which are no part of `n`. */
export type WithErrors<T extends Tally> = T & { e: number };

/** The same votes as the series of errors sees them: a loss is an error, among all that was tried. */
export function asErrors<T extends Tally>(tally: WithErrors<T>): T {
  return { ...tally, k: tally.e, n: tally.n + tally.e };
}

/** The fall in a pass rate that a baseline must be able to reveal before its series can be called `ok`. */
export const CLIFF = 0.15;

/** A numeric grader's errors are counted beside the votes of this quantile. */
export const ERRORS_OF_NUMBERS: Quantile = 'p50';
