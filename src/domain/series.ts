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
