import type { Tally } from '../domain/series.ts';
import { wilson } from '../stats/wilson.ts';

/** A rate as people are shown it: never without its counts and its 95% Wilson interval. */
export interface PassRate {
  rate: number;
  low: number;
  high: number;
  passes: number;
  votes: number;
}

const tidy = (weight: number): number => Math.round(weight * 100) / 100;

/** Null without votes: an unknown rate is neither 0 nor 1. */
export function passRateOf(tally: Tally | undefined): PassRate | null {
  if (!tally || tidy(tally.n) <= 0) return null;
  const passes = Math.min(tally.n, Math.max(0, tally.n - tally.k));
  const { low, high } = wilson(passes, tally.n);
  return { rate: passes / tally.n, low, high, passes: tidy(passes), votes: tidy(tally.n) };
}
