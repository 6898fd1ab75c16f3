import type { Level, Test } from '../domain/alert.ts';
import { MIN_VOTES } from '../domain/series.ts';
import { MINUTES_PER_DAY } from '../domain/time.ts';
import { gTest, kl } from '../stats/g-test.ts';
import type { Comparison } from './comparison.ts';
import type { MeasurePlan } from './plan.ts';
import type { Noise } from './reference.ts';

/** The false-page budget is for this many minutes. */
export const MONTH = 30 * MINUTES_PER_DAY;

/** How one series is tested. No least number of votes is asked: the bound on G holds at any size. */
export interface DriftRule {
  test: Test;
  /** ln(1/a), for each level. */
  bar: Record<Level, number>;
  delta: number;
  /** A floor has none, since it is a promise about every day and hour. */
  noise?: Noise;
}

export function ruleOf(plan: MeasurePlan, kind: keyof MeasurePlan['shares']): DriftRule {
  const share = plan.shares[kind];
  const bar = { page: -Math.log(share), warning: -Math.log(share * plan.warningFactor) };
  if (kind === 'floor') return { test: plan.ofErrors ? 'errors' : 'floor', bar, delta: 0, noise: undefined };
  return { test: plan.ofErrors ? 'errors' : 'drift', bar, delta: plan.delta, noise: plan.reference };
}

/** What the live votes of `length` minutes and the baseline's are worth, once days and hours may differ. */
export function effectiveSizes(votes: Comparison, length: number, noise: Noise): { live: number; baseline: number } {
  const u = votes.baselineRate * (1 - votes.baselineRate);
  const daily = noise.tau ** 2 * u;
  const hourly = length < MINUTES_PER_DAY ? (noise.h2 * u) / 4 : 0;
  return {
    live: 1 / (1 / votes.liveSize + daily / Math.max(1, length / MINUTES_PER_DAY) + hourly),
    baseline: 1 / (1 / votes.baselineSize + daily / noise.days),
  };
}

/** The evidence that the live rate is above the baseline's plus `margin`. */
export function statistic({ noise }: DriftRule, votes: Comparison, length: number, margin = 0): number {
  const x = votes.liveRate;
  const y = votes.baselineRate + margin;
  // One loss under a floor of 100% is infinite evidence, which JSON could not hold.
  if (!noise) return x > y ? Math.min(votes.liveSize * kl(x, y), Number.MAX_SAFE_INTEGER) : 0;
  const { live, baseline } = effectiveSizes(votes, length, noise);
  return gTest(x, live, y, baseline);
}

/** The price of looking again and again for a month. */
function price(length: number): number {
  return Math.log(1 + MONTH / length);
}

export function threshold(rule: DriftRule, level: Level, length: number): number {
  return rule.bar[level] + 1.5 * price(length);
}

/** The highest level that one window reaches. */
export function levelOf(rule: DriftRule, votes: Comparison, length: number): Level | undefined {
  if (votes.k === 0) return undefined;
  const y = votes.baselineRate;
  const rise = votes.liveRate - y;
  // G is at most n(x - y)² / (y(1 - y)), which spares most windows the logarithms.
  if (rise <= rule.delta || votes.liveSize * rise * rise < rule.bar.warning * y * (1 - y)) return undefined;
  const g = statistic(rule, votes, length);
  if (g < threshold(rule, 'warning', length)) return undefined;
  if (statistic(rule, votes, length, rule.delta) < price(length)) return undefined;
  return g >= threshold(rule, 'page', length) ? 'page' : 'warning';
}

/** The change most likely began with the window that scores highest. */
export function onsetScore(votes: Comparison): number {
  // Half a loss in one more vote keeps a spotless baseline from making every window infinitely unlikely.
  const q = votes.baselineRate + (0.5 - votes.baselineRate) / (votes.baselineSize + 1);
  return votes.liveRate > q ? votes.liveSize * kl(votes.liveRate, q) : 0;
}

/** Whether a window of `length` minutes could show a recovery at all. */
export function looksHealthy({ delta }: DriftRule, votes: Comparison, length: number): boolean {
  return length >= 30 && votes.n > 0 && isWithin(votes, delta);
}

/** A rate exactly at a floor meets it, though 1 - 0.8 is a hair under 0.2. */
function isWithin(votes: Comparison, slack: number): boolean {
  return votes.liveRate <= votes.baselineRate + slack + 1e-9;
}

/** The page's test with the roles swapped: `recent` is back near the baseline, and clearly better than `incident`. */
export function hasRecovered(
  rule: DriftRule,
  incident: Comparison,
  recent: Comparison,
  minutes: { sinceOnset: number; recent: number },
): boolean {
  const { delta, noise } = rule;
  const slack = Math.min(Math.max((incident.liveRate - recent.baselineRate) / 4, delta / 2), delta);
  if (!isWithin(recent, slack)) return false;
  if (hasOutlasted(incident, recent, minutes.recent)) return true;
  // Without day noise, one good day would clear a drop that is still there.
  const size = noise ? effectiveSizes(recent, minutes.recent, noise).live : recent.liveSize;
  return (
    gTest(incident.liveRate, incident.liveSize, recent.liveRate, size) >=
    6 + 1.5 * Math.log(minutes.sinceOnset / minutes.recent)
  );
}

/** An incident of a few losses is too slight for anything to be clearly better, so a long healthy stretch ends it. */
function hasOutlasted(incident: Comparison, recent: Comparison, length: number): boolean {
  if (length < MINUTES_PER_DAY || recent.n < MIN_VOTES) return false;
  return recent.n >= 3 * incident.n || length >= MONTH;
}
