import {
  type Approval,
  type FrozenMeasure,
  includedRanges,
  isPastCutoff,
  type Measurement,
  ownedShare,
} from '../domain/baseline.ts';
import { positionOf } from '../domain/hash.ts';
import { isVersionKey } from '../domain/labels.ts';
import type { Bucket } from '../domain/series.ts';
import { asErrors, ERRORS_OF_NUMBERS } from '../domain/series.ts';
import { cutoffsOf } from '../drift/cutoffs.ts';
import { rhythmOf } from '../drift/freshness.ts';
import { freezeReference } from '../drift/reference.ts';
import type { Grader } from '../graders/grader.ts';
import { settledBefore } from '../monitor/feedback-wait.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { sliceKeysOf } from '../pipeline/watch/plans.ts';

/** The minutes that a baseline is made of. */
export type BaselineRange = Pick<Approval, 'from' | 'to' | 'excluded'>;

const ANCHOR_SEED = 2n;

/** Drawn by a hash of their own: at random, and yet the same records for each question, which then share calls. */
function anchorsAmong(
  votes: { id: number; requestId: string; outcome: string }[],
  count: number,
): FrozenMeasure['anchors'] {
  return votes
    .map((vote) => ({ ...vote, position: positionOf(vote.requestId, ANCHOR_SEED) }))
    .sort((a, b) => a.position - b.position)
    .slice(0, count)
    .map(({ id, outcome }) => ({ id, failed: outcome === 'fail' }));
}

export function freezeGrader(
  monitor: Monitor,
  grader: Grader,
  proposed: BaselineRange,
  records: number,
): FrozenMeasure[] {
  const { store, config } = monitor;
  const { settings } = grader;
  // Records that may yet be corrected would make the baseline look better than it was.
  const period = { ...proposed, to: Math.min(proposed.to, settledBefore(monitor, grader)) };
  const ranges = includedRanges(period);
  const excluded = ranges.reduce((minutes, { from, to }) => minutes - (to - from), period.to - period.from);
  const frozen = (buckets: Bucket[]): FrozenMeasure => ({
    grader: grader.name,
    fingerprint: grader.fingerprint,
    minEffect: settings.min_effect,
    reference: freezeReference(buckets, { ...period, excluded }),
  });

  const failures = store.measures.find(store.instruments.find(grader));
  if (!failures)
    return [{ ...frozen([]), traffic: { ...rhythmOf([], ranges), outcomes: store.coverage.outcomesIn(0, []) } }];
  const buckets = ranges.flatMap((range) => store.buckets.between(failures.id, range));
  const failing = frozen(buckets);
  failing.errors = frozen(buckets.map(asErrors)).reference;
  failing.traffic = {
    ...rhythmOf(buckets, ranges),
    outcomes: store.coverage.outcomesIn(failures.instrumentId, ranges),
    unlinked: store.coverage.unlinkedIn(ranges),
  };
  if (grader.kind === 'judge' && config.judge) {
    failing.anchors = anchorsAmong(
      ranges.flatMap((range) => store.verdicts.keptVotes(failures.instrumentId, range, ownedShare(records))),
      config.judge.anchors.count,
    );
    failing.models = store.judgeLog.modelsThatJudged(config.judge.model, period);
  }
  const measures = [failing];
  if (settings.type !== 'metric' || !store.instruments.health(grader).numeric) return measures;

  const numbers = ranges.flatMap((range) => store.verdicts.numbers(failures.instrumentId, range));
  for (const cutoff of cutoffsOf(
    numbers.map(({ value }) => value),
    settings.worse,
  )) {
    const past = numbers.map(({ minute, cellId, value, weight }) => {
      return { minute, labels: store.cells.labels(cellId), k: isPastCutoff(value, cutoff) ? weight : 0, n: weight };
    });
    const measure: FrozenMeasure = { ...frozen(past), cutoff };
    measures.push(measure);
    if (cutoff.quantile !== ERRORS_OF_NUMBERS) continue;
    // A number is in no bucket of failures, so this measure takes over the grader's errors and its volume.
    measure.errors = frozen([
      ...buckets.map(({ e, ...bucket }) => ({ ...bucket, k: e, n: e })),
      ...past.map((each) => ({ ...each, k: 0 })),
    ]).reference;
    failing.errors = undefined;
    Object.assign(failing.traffic, rhythmOf([...buckets, ...past], ranges));
  }
  return measures;
}

/** What today's instruments found in a span. It changes nothing. */
export function freeze(monitor: Monitor, period: BaselineRange): Measurement {
  const { store, config, graders } = monitor;
  return store.read(() => {
    const census = includedRanges(period).flatMap((range) => store.interactions.census(range));
    const total = census.reduce((sum, { records }) => sum + records, 0);
    const versions = new Map<string, Map<string, number>>();
    for (const { cellId, records } of census) {
      for (const [key, value] of Object.entries(store.cells.labels(cellId)).filter(([key]) => isVersionKey(key))) {
        const mix = versions.get(key) ?? new Map<string, number>();
        versions.set(key, mix.set(value, (mix.get(value) ?? 0) + records));
      }
    }
    return {
      records: total,
      sliceKeys: sliceKeysOf(config),
      budget: config.drift.false_page_budget,
      versionCap: config.versions.length * config.limits.version_values,
      versions: Object.fromEntries([...versions].map(([key, mix]) => [key, Object.fromEntries(mix)])),
      measures: graders.flatMap((grader) => freezeGrader(monitor, grader, period, total)),
    };
  });
}
