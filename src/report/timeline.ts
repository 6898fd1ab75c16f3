import type { Range } from '../domain/baseline.ts';
import { inSlice, isVersionKey, type Labels } from '../domain/labels.ts';
import type { Quantile } from '../domain/series.ts';
import { isoOfMinute, MINUTES_PER_DAY } from '../domain/time.ts';
import { type PassRate, passRateOf } from '../drift/pass-rate.ts';
import { sum } from '../drift/tally.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { graderNamed } from '../monitor/toolkit.ts';
import { frozenFor } from '../pipeline/watch/plans.ts';
import { LONG_SPAN } from '../store/buckets.ts';

export interface SeriesName {
  grader: string;
  quantile?: Quantile;
  slice: Labels;
  /** The share that could be graded, in place of the share that passed. */
  ofErrors?: boolean;
}

export interface Timeline {
  from: string;
  to: string;
  step_minutes: number;
  /** One for each step. Without votes its rate is null, and is a gap in the line. */
  points: { at: string; rate: PassRate | null }[];
  /** Under the active baseline, if that measured this grader as it now is. */
  baseline: (PassRate & { from: string; to: string }) | null;
  floor?: number;
}

const DEFAULT_SPAN = 30 * MINUTES_PER_DAY;
/** A point with fewer votes than this is mostly noise, so thin series get longer steps. */
const VOTES_A_POINT = 40;
const FEWEST_POINTS = 8;

/** By default, the last 30 days that hold data. A range never reaches past the data, so none is mostly empty. */
export function rangeOrLatest({ store, clock }: Monitor, { from, to }: Partial<Range>, span = DEFAULT_SPAN): Range {
  const extent = store.interactions.extent(clock()) ?? { from: 0, to: 0 };
  const end = Math.min(to ?? Infinity, extent.to);
  return { from: Math.min(end, Math.max(from ?? end - span, extent.from)), to: end };
}

/** A step that the stored buckets add up to: a power of two, or a multiple of the long bucket. */
function stepFor(minutes: number): number {
  return minutes > LONG_SPAN
    ? Math.ceil(minutes / LONG_SPAN) * LONG_SPAN
    : 2 ** Math.ceil(Math.log2(Math.max(1, minutes)));
}

/** A series' pass rate over time. */
export function timelineOf(
  monitor: Monitor,
  { grader: name, quantile, slice, ofErrors }: SeriesName,
  wanted: Partial<Range>,
  mostPoints: number,
): Timeline {
  const { store } = monitor;
  const grader = graderNamed(monitor, name);
  const range = rangeOrLatest(monitor, wanted);
  const measureId = store.measures.find(store.instruments.find(grader), quantile)?.id ?? 0;
  const votes = sum(store.buckets.sum(measureId, range, ofErrors).filter(({ labels }) => inSlice(labels, slice))).n;
  const step = stepFor((range.to - range.from) / Math.min(mostPoints, Math.max(FEWEST_POINTS, votes / VOTES_A_POINT)));
  const from = Math.floor(range.from / step) * step;
  const cellIds = Object.keys(slice).length > 0 ? store.cells.ids((labels) => inSlice(labels, slice)) : undefined;
  const tallies = store.buckets.byStep(measureId, { from, to: range.to }, step, cellIds, ofErrors);

  const baseline = store.baselines.active();
  const slices = Object.fromEntries(Object.entries(slice).filter(([key]) => !isVersionKey(key)));
  const approved = passRateOf(
    sum(
      frozenFor(baseline, grader, quantile)?.[ofErrors ? 'errors' : 'reference']?.cells.filter(({ labels }) =>
        inSlice(labels, slices),
      ) ?? [],
    ),
  );
  return {
    from: isoOfMinute(from),
    to: isoOfMinute(range.to),
    step_minutes: step,
    points: Array.from({ length: Math.ceil((range.to - from) / step) }, (_none, at) => {
      return { at: isoOfMinute(from + at * step), rate: passRateOf(tallies.get(from + at * step)) };
    }),
    baseline:
      baseline && approved ? { ...approved, from: isoOfMinute(baseline.from), to: isoOfMinute(baseline.to) } : null,
    floor: ofErrors ? undefined : grader.settings.floor,
  };
}
