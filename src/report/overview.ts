import { sliceName } from '../domain/labels.ts';
import { isoOf, isoOfMinute, SECOND } from '../domain/time.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { gradedUpTo } from '../pipeline/watch/watermark.ts';
import type { SeriesReport } from './series.ts';
import { type Status, statusOf } from './status.ts';
import { type Timeline, timelineOf } from './timeline.ts';

/** `status` for a screen: the answer first, and for each grader its overall series alone. */
export interface Overview extends Omit<Status, 'series'> {
  graders: (SeriesReport & { type: string; risk: string; trend: Timeline; slices: number; drifting_slices: number })[];
  /** The event times that are stored. */
  stored: { from: string; to: string } | null;
  open_candidates: number;
  /** The age of the oldest record that awaits a verdict. */
  lag_seconds: number;
  last_watched_at: string | null;
  now: string;
}

const SPARKLINE_POINTS = 30;

export function overviewOf(monitor: Monitor): Overview {
  const { store, graders, config, clock } = monitor;
  return store.read(() => {
    const status = statusOf(monitor);
    const { series, ...rest } = status;
    const [extent, watchedAt, now] = [store.interactions.extent(clock()), store.ledger.fact('watched_at'), clock()];
    const overall = series.filter(({ slice }) => sliceName(slice) === 'all');
    return {
      ...rest,
      graders: overall.map((each) => {
        const slices = series.filter(
          (other) => other !== each && other.grader === each.grader && other.quantile === each.quantile,
        );
        const { type = '', risk = '' } = config.graders[each.grader] ?? {};
        const drifting_slices = slices.filter(({ state }) => state === 'drifting').length;
        return {
          ...each,
          type,
          risk,
          trend: timelineOf(monitor, each, {}, SPARKLINE_POINTS),
          slices: slices.length,
          drifting_slices,
        };
      }),
      stored: extent ? { from: isoOfMinute(extent.from), to: isoOfMinute(extent.to) } : null,
      open_candidates: store.candidates.list('open').length,
      lag_seconds: Math.max(...graders.map((grader) => now - gradedUpTo(store, grader, now))) / SECOND,
      last_watched_at: watchedAt === undefined ? null : isoOf(watchedAt),
      now: isoOf(now),
    };
  });
}
