import type { Labels } from '../domain/labels.ts';
import type { Bucket, CellTally, Tally } from '../domain/series.ts';
import { MINUTES_PER_DAY } from '../domain/time.ts';
import { excessVariance } from '../stats/excess-variance.ts';
import { addTo, project, RESIDUE, sum } from './tally.ts';

/** How much a healthy rate wanders. */
export interface Noise {
  /** The baseline's length, at least 1. */
  days: number;
  /** From day to day: the standard deviation of the log odds. */
  tau: number;
  /** With the time of day: the variance of the log odds. */
  h2: number;
}

/** What one measure keeps of an approved baseline. */
export interface Reference extends Noise {
  cells: CellTally[];
}

const BLOCKS_PER_DAY = 8;

/** Freezes the buckets of the minutes `[from, to)`, of which `excluded` were left out. */
export function freezeReference(
  buckets: Iterable<Bucket>,
  { from, to, excluded = 0 }: { from: number; to: number; excluded?: number },
): Reference {
  const byLabels = new Map<Labels, Tally>();
  const byDay = new Map<number, Tally>();
  const byBlock = new Map<number, Tally>();
  const daysWithVotes = new Set<number>();
  // A stub of a last day joins the one before: the rate of its few votes would pass for noise.
  const lastDay = Math.max(0, Math.round((to - from) / MINUTES_PER_DAY) - 1);
  for (const bucket of buckets) {
    if (bucket.minute < from || bucket.minute >= to) continue;
    const day = Math.floor((bucket.minute - from) / MINUTES_PER_DAY);
    if (bucket.n >= RESIDUE) daysWithVotes.add(day);
    addTo(byLabels, bucket.labels, bucket);
    addTo(byDay, Math.min(day, lastDay), bucket);
    addTo(byBlock, Math.floor((bucket.minute * BLOCKS_PER_DAY) / MINUTES_PER_DAY) & (BLOCKS_PER_DAY - 1), bucket);
  }

  const keys = new Set([...byLabels.keys()].flatMap((labels) => Object.keys(labels)));
  const cells = project(
    [...byLabels].map(([labels, tally]) => ({ labels, ...tally })),
    [...keys],
  );
  const { k, n } = sum(cells);
  // A range far wider than its data has seen no more days than the data has.
  const days = Math.max(1, Math.min((to - from - excluded) / MINUTES_PER_DAY, daysWithVotes.size));
  const blocks = withVotes(byBlock);
  return {
    cells,
    days,
    tau: dayNoise(days, excessVariance(withoutThin(withVotes(byDay)), k / n)),
    h2: blocks.length === BLOCKS_PER_DAY ? excessVariance(withoutThin(blocks), k / n) : 0,
  };
}

/** A few days say little about day noise, so their estimate is pulled towards a cautious prior. */
export function dayNoise(days: number, estimate: number): number {
  return Math.max(0.1, Math.sqrt((0.16 + 2 * (days - 1) * estimate) / (days + 3)));
}

/**
 * The least day noise to assume for any measure. In one week a noisy measure often looks calm by chance, and then
 * pages falsely, so it borrows from the median measure. What it borrows is capped, and by 28 days is nothing.
 */
export function sharedDayNoise(measures: readonly Noise[]): number {
  const median = measures.toSorted((a, b) => a.tau - b.tau)[(measures.length - 1) >> 1];
  return median ? Math.min(median.tau, 0.2 * Math.sqrt(7 / Math.max(7, median.days))) : 0;
}

function withVotes(groups: Map<number, Tally>): Tally[] {
  return [...groups.values()].filter(({ n }) => n >= RESIDUE);
}

/** One failure among a day's two votes would pass for wild noise, and blind the test. Such votes still count in the rate. */
function withoutThin(groups: Tally[]): Tally[] {
  const usual = groups.reduce((total, { n }) => total + n * n, 0) / sum(groups).n;
  return groups.filter(({ n }) => n >= Math.min(usual / 5, 200));
}
