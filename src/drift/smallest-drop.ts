import type { Labels } from '../domain/labels.ts';
import type { Tally } from '../domain/series.ts';
import { MINUTES_PER_DAY } from '../domain/time.ts';
import { Comparison, expectedRateOf } from './comparison.ts';
import { baselineSeries, type MeasurePlan } from './plan.ts';
import { levelOf, MONTH, ruleOf } from './rule.ts';
import { sum } from './tally.ts';

export interface Sensitivity {
  slice: Labels;
  baseline: Tally;
  /** The rise in the loss rate, in points of 0 to 1. Absent if not even a total failure would page. */
  drop?: number;
  /** The minutes until a drop of twice that size pages, and until a cliff does. Absent if not within a month. */
  minutesAtTwice?: number;
  minutesAtCliff?: number;
}

const CLIFF = 0.15;

/** The least value up to `most` at which something begins to hold. */
function least(most: number, holds: (value: number) => boolean): number | undefined {
  if (!holds(most)) return undefined;
  let [low, high] = [0, most];
  while (high - low > most * 1e-6) {
    const middle = (low + high) / 2;
    if (holds(middle)) high = middle;
    else low = middle;
  }
  return high;
}

/**
 * For each series of the baseline, the smallest drop that pages after a month at the baseline's volume, and how soon
 * larger ones do. Each figure is where the expected counts reach the threshold, so it is met about half the time.
 */
export function smallestDrop(plan: MeasurePlan, rateOf: (labels: Labels) => number): Sensitivity[] {
  if (!plan.reference) return [];
  const baselineMinutes = plan.reference.days * MINUTES_PER_DAY;
  const frozen = plan.reference.cells.map((cell) => ({
    ...cell,
    expectedRate: expectedRateOf(cell, rateOf(cell.labels)),
  }));
  const votes = new Comparison();

  return baselineSeries(frozen).map(({ slice, cells }, index) => {
    const rule = ruleOf(plan, index === 0 ? 'overall' : 'slice');
    const pages = (shareOfPassesLost: number, minutes: number): boolean => {
      const growth = minutes / baselineMinutes;
      votes.reset();
      for (const { expectedRate, k, n } of cells)
        votes.add(expectedRate, (k + shareOfPassesLost * (n - k)) * growth, n * growth);
      return levelOf(rule, votes, minutes) === 'page';
    };
    const baseline = sum(cells);
    const smallest = least(1, (share) => pages(share, MONTH));
    if (smallest === undefined) return { slice, baseline };
    const passRate = 1 - votes.baselineRate;
    const minutesAt = (share: number): number | undefined =>
      least(MONTH, (minutes) => pages(Math.min(1, share), minutes));
    return {
      slice,
      baseline,
      drop: smallest * passRate,
      minutesAtTwice: minutesAt(2 * smallest),
      minutesAtCliff: minutesAt(CLIFF / passRate),
    };
  });
}
