import { type JudgeStanding, judgeStanding } from '../calibration/standing.ts';
import type { Alert } from '../domain/alert.ts';
import type { Baseline } from '../domain/baseline.ts';
import { inSlice, type Labels, OTHER, parseLabel, sliceName } from '../domain/labels.ts';
import { MIN_VOTES, QUANTILES, type Quantile, type SeriesState } from '../domain/series.ts';
import { isoOfMinute } from '../domain/time.ts';
import type { OutcomeCounts } from '../domain/verdict.ts';
import type { SeriesReading } from '../drift/detector.ts';
import { type PassRate, passRateOf } from '../drift/pass-rate.ts';
import { sum } from '../drift/tally.ts';
import type { Grader } from '../graders/grader.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { frozenFor } from '../pipeline/watch/plans.ts';
import type { Measure } from '../store/measures.ts';
import type { Store } from '../store/store.ts';
import { noOutcomes } from '../store/verdicts.ts';

export interface SeriesReport {
  grader: string;
  slice: Labels;
  quantile?: Quantile;
  state: SeriesState;
  /** For a judge's grader. */
  judge?: JudgeStanding;
  /** Lifetime totals. */
  verdicts: OutcomeCounts;
  /** The recent votes: a day or so, or longer if it takes that to have enough. */
  live: (PassRate & { since: string }) | null;
  baseline: PassRate | null;
}

const ERROR_SAMPLE = 50;
const ERROR_SHARE = 0.2;

/** Errors are missing votes, and rarely missing at random: past a fifth of them, a rate is not to be trusted. */
export function isErroring(recent: string): boolean {
  const tried = recent.replaceAll('s', '').slice(-ERROR_SAMPLE);
  return tried.length > 0 && tried.replaceAll(/[^e]/g, '').length >= ERROR_SHARE * tried.length;
}

/** The state of all of a grader's series, where something other than their votes decides it. */
function graderState(grader: Grader, recent: string, baseline?: Baseline): SeriesState | undefined {
  if (isErroring(recent)) return 'erroring';
  if (!baseline?.measures.some((measure) => measure.grader === grader.name)) return 'no_baseline';
  return frozenFor(baseline, grader) ? undefined : 'stale_baseline';
}

function hasEnoughVotes(reading: SeriesReading | undefined): boolean {
  return reading !== undefined && reading.votes >= MIN_VOTES && (reading.baseline?.n ?? 0) >= MIN_VOTES;
}

/** A reset says nothing of quality. Its series has forgotten its votes, and must gather enough again. */
function justReset(store: Store, grader: string, measure: Measure | undefined): Set<string> {
  const resets = measure
    ? store.alerts.current(grader, measure.cutoff?.quantile).filter(({ closed }) => closed?.as === 'reset')
    : [];
  const thin = resets.filter(({ slice, closed }) => {
    const since = store.buckets.sum(measure?.id ?? 0, {
      from: (closed?.minute ?? 0) + 1,
      to: (measure?.cursor ?? 0) + 1,
    });
    return sum(since.filter(({ labels }) => inSlice(labels, slice))).n < MIN_VOTES;
  });
  return new Set(thin.map(({ slice }) => sliceName(slice)));
}

function sliceNamed(name: string): Labels {
  const label = parseLabel(name);
  return label ? { [label[0]]: label[1] } : {};
}

/** Every series of every grader, from maintained totals and the watch's last snapshot. */
export function seriesReports(monitor: Monitor, openPages: Alert[]): SeriesReport[] {
  const { store, graders } = monitor;
  const baseline = store.baselines.active();
  // Thousands of series share a few windows, and formatting a time is slow.
  const times = new Map<number, string>();
  const timeOf = (minute: number): string =>
    times.get(minute) ?? (times.set(minute, isoOfMinute(minute)).get(minute) as string);
  const placed = new Set(
    [...store.cells.values()].flatMap(([key, values]) => [...values, OTHER].map((value) => `${key}=${value}`)),
  );

  return graders.flatMap((grader) => {
    const instrumentId = store.instruments.find(grader);
    const { numeric, recent } = store.instruments.health(grader);
    const totals = store.verdicts.totals(grader.name);
    const judge = judgeStanding(monitor, grader);
    const shared = graderState(grader, recent, baseline);
    const failures = totals.get('all')?.standing.fail ?? 0;
    const quantiles = numeric ? [...(failures > 0 ? [undefined] : []), ...QUANTILES] : [undefined];

    return quantiles.flatMap((quantile) => {
      const measure = store.measures.find(instrumentId, quantile);
      const snapshot = store.measures.snapshot(measure?.id);
      const reset = justReset(store, grader.name, measure);
      const readings = new Map(snapshot?.readings.map((reading) => [sliceName(reading.slice), reading]));
      const pages = openPages.filter((alert) => alert.grader === grader.name && alert.quantile === quantile);
      const paging = new Set(pages.map(({ slice }) => sliceName(slice)));
      const known = [...totals.keys(), ...readings.keys()].filter((name) => placed.has(name));

      return [...new Set(['all', ...[...known, ...paging].sort()])].map((name): SeriesReport => {
        const reading = readings.get(name);
        const live = passRateOf(reading?.recent);
        return {
          grader: grader.name,
          slice: reading?.slice ?? sliceNamed(name),
          quantile,
          state: paging.has(name)
            ? 'drifting'
            : (shared ?? (hasEnoughVotes(reading) && !reset.has(name) ? 'ok' : 'insufficient_data')),
          judge,
          verdicts: totals.get(name)?.standing ?? noOutcomes(),
          live: live && reading ? Object.assign(live, { since: timeOf(reading.recent.from) }) : null,
          baseline: passRateOf(reading?.baseline),
        };
      });
    });
  });
}
