import type { Alert } from '../domain/alert.ts';
import { type Cutoff, isPastCutoff, type Range } from '../domain/baseline.ts';
import { NotFound } from '../domain/errors.ts';
import { inSlice, isVersionKey } from '../domain/labels.ts';
import type { CellTally } from '../domain/series.ts';
import { isoOfMinute, MINUTES_PER_DAY, minuteOf } from '../domain/time.ts';
import { type PassRate, passRateOf } from '../drift/pass-rate.ts';
import { sum } from '../drift/tally.ts';
import type { Monitor } from '../monitor/monitor.ts';
import type { Store } from '../store/store.ts';
import { type AlertSummary, summarizeAlert } from './alert-summary.ts';
import { type Contribution, contributions, type MixShift, mixShifts, type Sides, splitChange } from './breakdown.ts';
import { findInteractions, type InteractionSummary } from './interactions.ts';
import { type VersionChange, versionChanges } from './version-changes.ts';

export interface AlertReport extends AlertSummary {
  baseline_id?: string;
  /** For a number, the value past which it is a loss. */
  threshold?: number;
  /** Every vote from the onset until it closed, or until now. The figures below describe these. */
  since_onset: (PassRate & { until: string }) | null;
  change: ReturnType<typeof splitChange>;
  slices: Contribution[];
  mix_shifts: MixShift[];
  version_changes: VersionChange[];
  examples: InteractionSummary[];
}

const EXAMPLES = 5;
const TOP_SLICES = 8;
/** An onset is found late when a change is gradual, so the search for its cause begins well before it. */
const LOOK_BACK = 3 * MINUTES_PER_DAY;

export function alertNamed(store: Store, id: string): Alert {
  const alert = store.alerts.byId(id);
  if (!alert) throw new NotFound(`There is no alert ${id}. See \`alerts list\`.`);
  return alert;
}

function liveCells(
  store: Store,
  { instrumentId, quantile, test }: Alert,
  cutoff: Cutoff | undefined,
  range: Range,
): CellTally[] {
  const measure = store.measures.find(instrumentId, quantile);
  if (measure && measure.cutoff?.threshold === cutoff?.threshold)
    return store.buckets.sum(measure.id, range, test === 'errors');
  // Buckets of numbers are kept only under the active baseline's cutoffs.
  return store.verdicts.numbers(instrumentId, range).map(({ cellId, value, weight }) => ({
    labels: store.cells.labels(cellId),
    k: cutoff && isPastCutoff(value, cutoff) ? weight : 0,
    n: weight,
  }));
}

/** An alert with what a person needs in order to act on it: how bad, since when, where, what changed, and examples. */
export function alertReport(monitor: Monitor, id: string): AlertReport {
  const { store } = monitor;
  return store.read(() => {
    const alert = alertNamed(store, id);
    const { grader, slice, onset, minute, quantile } = alert;
    const baseline = alert.baselineId === undefined ? undefined : store.baselines.byId(alert.baselineId);
    const frozen = baseline?.measures.find((each) => each.grader === grader && each.cutoff?.quantile === quantile);
    const cutoff = frozen?.cutoff;
    const ofErrors = alert.test === 'errors';
    const watchedTo = store.measures.find(alert.instrumentId, quantile)?.cursor ?? minute;
    const range = { from: onset, to: (alert.closed?.minute ?? Math.max(minute, watchedTo)) + 1 };

    const live = liveCells(store, alert, cutoff, range).filter(({ labels }) => inSlice(labels, slice));
    const isVersion = Object.keys(slice).some(isVersionKey);
    const sides: Sides = frozen
      ? {
          live,
          baseline: ((ofErrors && frozen.errors) || frozen.reference).cells.filter(
            ({ labels }) => isVersion || inSlice(labels, slice),
          ),
          sliceKeys: baseline?.sliceKeys ?? [],
        }
      : { live, baseline: [], sliceKeys: [] };
    const allowed = { ...sides, baseline: [{ labels: {}, k: alert.evidence.baselineRate, n: 1 }] };
    const slices = frozen ? contributions(sides) : contributions(allowed).map((each) => ({ ...each, baseline: null }));

    // The failures come from where the excess is, if it is clearly in one place.
    const [worst] = slices;
    const focus = worst && worst.share_of_excess - worst.share_of_votes > 0.25 ? worst.slice : {};
    const failing = {
      ...range,
      grader,
      labels: { ...focus, ...slice },
      ...(cutoff && !ofErrors ? { past: cutoff } : { outcome: ofErrors ? ('error' as const) : ('fail' as const) }),
    };
    const sinceOnset = passRateOf(sum(live));
    return {
      ...summarizeAlert(monitor, alert),
      baseline_id: alert.baselineId,
      threshold: ofErrors ? undefined : cutoff?.threshold,
      since_onset: sinceOnset && { ...sinceOnset, until: isoOfMinute(range.to) },
      change: splitChange(sides),
      slices: slices.slice(0, TOP_SLICES),
      mix_shifts: mixShifts(sides),
      version_changes: versionChanges(monitor).filter(({ at }) => {
        const changed = minuteOf(Date.parse(at));
        return changed >= onset - LOOK_BACK && changed <= minute;
      }),
      // A report has no next page, so it waits for its examples.
      examples: findInteractions(monitor, failing, EXAMPLES, undefined, Infinity).interactions,
    };
  });
}
