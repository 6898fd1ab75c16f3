import { type JudgeStanding, judgeStanding } from '../calibration/standing.ts';
import { inSlice, isVersionKey, type Labels, sliceName } from '../domain/labels.ts';
import type { Quantile } from '../domain/series.ts';
import { isoOfMinute, MINUTES_PER_DAY } from '../domain/time.ts';
import { type PassRate, passRateOf } from '../drift/pass-rate.ts';
import { sum } from '../drift/tally.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { frozenFor } from '../pipeline/watch/plans.ts';
import { bySlice } from './breakdown.ts';
import type { Filter } from './interactions.ts';
import { rangeOrLatest } from './timeline.ts';

export interface HeatCell {
  live: PassRate | null;
  baseline: PassRate | null;
  /** Whether this series has an open page. Only that says it is worse: among many cells, some differ by chance. */
  drifting: boolean;
}

export interface HeatMap {
  from: string;
  to: string;
  /** The values that can be filtered by, by key. A version's key begins with `version.`. */
  values: Record<string, string[]>;
  columns: { grader: string; quantile?: Quantile; judge?: JudgeStanding }[];
  /** The first is all the traffic within the filter. Each has a cell for each column. */
  rows: { slice: Labels; cells: HeatCell[] }[];
}

const DEFAULT_SPAN = 7 * MINUTES_PER_DAY;

/** Each grader's pass rate in each slice and version, within a filter on watched labels and time. */
export function heatMapOf(monitor: Monitor, filter: Filter): HeatMap {
  const { store, graders } = monitor;
  return store.read(() => {
    const range = rangeOrLatest(monitor, filter, DEFAULT_SPAN);
    const [baseline, within] = [store.baselines.active(), filter.labels ?? {}];
    const slicesWithin = Object.fromEntries(Object.entries(within).filter(([key]) => !isVersionKey(key)));
    const paging = new Set(
      store.alerts
        .open()
        .flatMap(({ level, test, grader, quantile, slice }) =>
          level === 'page' && test !== 'errors' ? [`${grader} ${quantile} ${sliceName(slice)}`] : [],
        ),
    );

    const columns = graders.flatMap((grader) => {
      const measures = store.measures.of(store.instruments.find(grader) ?? 0);
      return (measures.length > 1 ? measures.filter(({ cutoff }) => cutoff) : measures).map(({ id, cutoff }) => {
        const live = store.buckets.sum(id, range).filter(({ labels }) => inSlice(labels, within));
        const approved =
          frozenFor(baseline, grader, cutoff?.quantile)?.reference.cells.filter(({ labels }) =>
            inSlice(labels, slicesWithin),
          ) ?? [];
        const head = { grader: grader.name, quantile: cutoff?.quantile, judge: judgeStanding(monitor, grader) };
        return { head, live, approved, liveSlices: bySlice(live), approvedSlices: bySlice(approved) };
      });
    });

    const slices = [...new Map(columns.flatMap(({ liveSlices }) => [...liveSlices]))]
      .filter(([_name, { slice }]) => !inSlice(within, slice))
      .sort(
        ([a], [b]) => Number(isVersionKey(a)) - Number(isVersionKey(b)) || a.localeCompare(b, 'en', { numeric: true }),
      );
    const rows = [{}, ...slices.map(([_name, { slice }]) => slice)].map((slice) => {
      const name = sliceName(slice);
      const cells = columns.map(({ head, live, approved, liveSlices, approvedSlices }) => ({
        live: passRateOf(sum(name === 'all' ? live : (liveSlices.get(name)?.cells ?? []))),
        baseline: passRateOf(
          sum(name === 'all' || isVersionKey(name) ? approved : (approvedSlices.get(name)?.cells ?? [])),
        ),
        drifting: paging.has(`${head.grader} ${head.quantile} ${sliceName({ ...within, ...slice })}`),
      }));
      return { slice, cells };
    });
    const values = Object.fromEntries(store.cells.values());
    return {
      from: isoOfMinute(range.from),
      to: isoOfMinute(range.to),
      values,
      columns: columns.map(({ head }) => head),
      rows,
    };
  });
}
