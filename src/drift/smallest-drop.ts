import type { Labels } from '../domain/labels.ts';
import type { Tally } from '../domain/series.ts';
import { MINUTES_PER_DAY } from '../domain/time.ts';
import { Comparison, yardstickOf } from './comparison.ts';
import { baselineSeries, type MeasurePlan } from './plan.ts';
import { levelOf, MONTH, ruleOf } from './rule.ts';
import { sum } from './tally.ts';

export interface Sensitivity {
  slice: Labels;
  baseline: Tally;
  /** The rise in the loss rate, in points of 0 to 1. Absent if not even a total failure would page. */
  drop?: number;
}

/**
 * For each series of the baseline, the smallest drop that pages after a month at the baseline's volume.
 * A drop of just that size is caught about half the time.
 */
export function smallestDrop(plan: MeasurePlan, rateOf: (labels: Labels) => number): Sensitivity[] {
  if (!plan.reference) return [];
  const growth = MONTH / MINUTES_PER_DAY / plan.reference.days;
  const frozen = plan.reference.cells.map((cell) => ({ ...cell, yardstick: yardstickOf(cell, rateOf(cell.labels)) }));
  const votes = new Comparison();

  return baselineSeries(frozen).map(({ slice, cells }, index) => {
    const rule = ruleOf(plan, index === 0 ? 'overall' : 'slice');
    const pagesIfLosing = (shareOfPasses: number): boolean => {
      votes.reset();
      for (const { yardstick, k, n } of cells) votes.add(yardstick, (k + shareOfPasses * (n - k)) * growth, n * growth);
      return levelOf(rule, votes, MONTH) === 'page';
    };
    const baseline = sum(cells);
    if (!pagesIfLosing(1)) return { slice, baseline };
    let [quiet, pages] = [0, 1];
    while (pages - quiet > 1e-6) {
      const middle = (quiet + pages) / 2;
      if (pagesIfLosing(middle)) pages = middle;
      else quiet = middle;
    }
    return { slice, baseline, drop: pages * (1 - votes.baselineRate) };
  });
}
