import type { Labels } from '../domain/labels.ts';
import { sliceName } from '../domain/labels.ts';
import type { Tally } from '../domain/series.ts';
import { CLIFF } from '../domain/series.ts';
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

interface Trial {
  slice: Labels;
  baseline: Tally;
  passRate: number;
  /** Whether the expected counts reach the threshold, after so long at the baseline's volume. */
  pages(drop: number, minutes: number): boolean;
}

function trialsOf(plan: MeasurePlan, rateOf: (labels: Labels) => number): Trial[] {
  if (!plan.reference) return [];
  const baselineMinutes = plan.reference.days * MINUTES_PER_DAY;
  const frozen = plan.reference.cells.map((cell) => ({ ...cell, expected: expectedRateOf(cell, rateOf(cell.labels)) }));
  const votes = new Comparison();

  return baselineSeries(frozen).map(({ slice, cells }, index) => {
    const rule = ruleOf(plan, index === 0 ? 'overall' : 'slice');
    const compare = (shareOfPassesLost: number, minutes: number): Comparison => {
      const growth = minutes / baselineMinutes;
      votes.reset();
      for (const { expected, k, n } of cells)
        votes.add(expected, (k + shareOfPassesLost * (n - k)) * growth, n * growth);
      return votes;
    };
    const passRate = 1 - compare(0, MONTH).baselineRate;
    const pages = (drop: number, minutes: number): boolean =>
      passRate > 0 && levelOf(rule, compare(Math.min(1, drop / passRate), minutes), minutes) === 'page';
    return { slice, baseline: sum(cells), passRate, pages };
  });
}

/**
 * For each series of the baseline, the smallest drop that pages after a month at the baseline's volume, and how soon
 * larger ones do. Each figure is where the expected counts reach the threshold, so it is met about half the time.
 */
export function smallestDrop(plan: MeasurePlan, rateOf: (labels: Labels) => number): Sensitivity[] {
  return trialsOf(plan, rateOf).map(({ slice, baseline, passRate, pages }) => {
    const drop = least(passRate, (size) => pages(size, MONTH));
    if (drop === undefined) return { slice, baseline };
    const minutesAt = (size: number): number | undefined => least(MONTH, (minutes) => pages(size, minutes));
    return { slice, baseline, drop, minutesAtTwice: minutesAt(2 * drop), minutesAtCliff: minutesAt(CLIFF) };
  });
}

/** The names of the series in which not even a cliff would page within a month. */
export function unableSeries(plan: MeasurePlan, rateOf: (labels: Labels) => number): Set<string> {
  return new Set(trialsOf(plan, rateOf).flatMap(({ slice, pages }) => (pages(CLIFF, MONTH) ? [] : sliceName(slice))));
}
