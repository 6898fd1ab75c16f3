import { type JudgeStanding, judgeStanding } from '../calibration/standing.ts';
import { conversationsVote } from '../config/schema.ts';
import {
  type Baseline,
  type BaselineSummary,
  includedRanges,
  type Measurement,
  summaryOf,
} from '../domain/baseline.ts';
import { formatNumber } from '../domain/format.ts';
import type { Labels } from '../domain/labels.ts';
import { sliceName } from '../domain/labels.ts';
import { MIN_VOTES, type Quantile } from '../domain/series.ts';
import { isoOfMinute } from '../domain/time.ts';
import { type PassRate, passRateOf } from '../drift/pass-rate.ts';
import { smallestDrop } from '../drift/smallest-drop.ts';
import { sum } from '../drift/tally.ts';
import { settledBefore } from '../monitor/feedback-wait.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { cellRates, frozenFor, planWatch } from '../pipeline/watch/plans.ts';
import { UNLINKED_ADVICE } from '../report/notices/traffic.ts';
import type { Store } from '../store/store.ts';
import { usableRange } from './approve.ts';
import { type BaselineRange, freeze } from './freeze.ts';
import type { Objections } from './obstacles.ts';
import { obstaclesTo } from './obstacles.ts';
import { backlogOf } from './remeasure.ts';

export interface SeriesSensitivity {
  grader: string;
  quantile?: Quantile;
  judge?: JudgeStanding;
  /** For a number, the value past which it is a loss. */
  threshold?: number;
  slice: Labels;
  baseline: PassRate | null;
  /** The fall in the pass rate that a month of traffic reveals about half the time; null if not even a total one. */
  smallest_drop: number | null;
  /** Roughly how soon a drop of twice that size pages, and one of 15 points; null if not within a month. */
  hours_at_twice: number | null;
  hours_at_cliff: number | null;
}

export interface RangeReport {
  from: string;
  to: string;
  excluded: { from: string; to: string }[];
  records: number;
  versions: Measurement['versions'];
  series: SeriesSensitivity[];
  advice: string[];
}

const FEW_FAILURES = 5;

const hoursOf = (minutes?: number): number | null => (minutes === undefined ? null : Math.round(minutes / 0.6) / 100);

function sensitivities(monitor: Monitor, measurement: Measurement): SeriesSensitivity[] {
  const plans = planWatch(monitor, measurement);
  return monitor.graders.flatMap((grader) =>
    measurement.measures
      .filter((measure) => measure === frozenFor(measurement, grader, measure.cutoff?.quantile))
      .flatMap(({ cutoff }) =>
        smallestDrop(plans(grader, cutoff?.quantile), cellRates(monitor.config, grader))
          .sort((a, b) => (Object.entries(a.slice).join() < Object.entries(b.slice).join() ? -1 : 1))
          .map(({ slice, baseline, drop, minutesAtTwice, minutesAtCliff }) => ({
            grader: grader.name,
            quantile: cutoff?.quantile,
            judge: judgeStanding(monitor, grader),
            threshold: cutoff?.threshold,
            slice,
            baseline: passRateOf(baseline),
            smallest_drop: drop ?? null,
            hours_at_twice: hoursOf(minutesAtTwice),
            hours_at_cliff: hoursOf(minutesAtCliff),
          })),
      ),
  );
}

function adviceOn(
  monitor: Monitor,
  period: BaselineRange,
  measurement: Measurement,
  series: SeriesSensitivity[],
): string[] {
  const { config, store, graders } = monitor;
  const advice: string[] = [];
  const days = Math.max(...measurement.measures.map(({ reference }) => reference.days));
  const minutes = includedRanges(period).reduce((sum, { from, to }) => sum + to - from, 0);
  if (minutes < 24 * 60) {
    advice.push(
      'The baseline covers under 24 hours and has not seen a whole daily cycle, so it may page falsely. Approve a week or more.',
    );
  } else if (days < 7) {
    advice.push('The baseline covers under 7 days, so it catches cliffs only. A longer one reveals smaller drops.');
  }

  const unlinked = includedRanges(period).reduce((sum, range) => sum + store.interactions.unlinked(range), 0);
  if (conversationsVote(config) && unlinked > 0) {
    advice.push(`${unlinked} of ${measurement.records} records have no conversation_id. ${UNLINKED_ADVICE}`);
  }

  for (const grader of graders) {
    if (!frozenFor(measurement, grader)) {
      advice.push(`${grader.name} was added or changed since, and is compared with nothing. Run \`baseline regrade\`.`);
    } else if (!series.some((each) => each.grader === grader.name)) {
      advice.push(
        `${grader.name} passed or failed no record in the range, so its drift is not watched. \`status\` shows its errors and skips; mend those, then run \`baseline regrade\`.`,
      );
    }
  }
  for (const grader of graders.filter((each) => settledBefore(monitor, each) < period.to)) {
    advice.push(`${grader.name} leaves out the newest records, which may still get feedback.`);
  }
  for (const { grader, quantile, slice, smallest_drop, hours_at_cliff } of series) {
    if (sliceName(slice) !== 'all' || hours_at_cliff !== null || quantile === 'p50') continue;
    const sees =
      smallest_drop === null ? 'no drop at all' : `no drop under ${formatNumber(smallest_drop * 100)} points`;
    advice.unshift(
      `This baseline can reveal ${sees} in ${[grader, quantile].filter(Boolean).join(' ')}, so the verdict will be cannot_tell and never ok. Approve a longer or a steadier range.`,
    );
  }
  const thin = series.filter(({ baseline }) => (baseline?.votes ?? 0) < MIN_VOTES).length;
  if (thin > 0) {
    const remedy =
      config.sample.rate < 1 ? 'a longer range, or a higher rate for their slices (sample.slices)' : 'a longer range';
    advice.push(
      `${thin} of ${series.length} series have under ${MIN_VOTES} votes, and will read insufficient_data. They need ${remedy}.`,
    );
  }
  if (thin === 0 && config.sample.rate < 1 && series.some((each) => each.hours_at_cliff === null)) {
    advice.push(
      'Some series would not page even on a drop of 15 points. A higher rate for their slices (sample.slices) would help.',
    );
  }
  return advice;
}

function reportOn(monitor: Monitor, period: BaselineRange, measurement: Measurement): RangeReport {
  const series = sensitivities(monitor, measurement);
  return {
    from: isoOfMinute(period.from),
    to: isoOfMinute(period.to),
    excluded: period.excluded.map(({ from, to }) => ({ from: isoOfMinute(from), to: isoOfMinute(to) })),
    records: measurement.records,
    versions: measurement.versions,
    series,
    advice: adviceOn(monitor, period, measurement, series),
  };
}

export function describeBaseline(monitor: Monitor, baseline: Baseline): RangeReport & BaselineSummary {
  const report = reportOn(monitor, baseline, baseline);
  return { ...summaryOf(baseline), ...report, advice: [...lostFailures(monitor.store, baseline), ...report.advice] };
}

/** A typo in a grader looks just like a mended one, but for the failures that it no longer finds. */
function lostFailures(store: Store, baseline: Baseline): string[] {
  const earlier = store.baselines
    .all()
    .find(({ id, from, to }) => Number(id) < Number(baseline.id) && from === baseline.from && to === baseline.to);
  return baseline.measures.flatMap(({ grader, cutoff, reference }) => {
    const before = sum(
      earlier?.measures.find((each) => each.grader === grader && !each.cutoff)?.reference.cells ?? [],
    ).k;
    if (cutoff || before < FEW_FAILURES || sum(reference.cells).k > 0) return [];
    return `${grader} failed ${formatNumber(before)} votes of these records in baseline ${earlier?.id}, and now fails none. If its edit was a slip, undo it and run \`baseline activate ${earlier?.id}\`.`;
  });
}

/** What an approval would freeze. It stores nothing, and calls no judge. */
export function previewBaseline(monitor: Monitor, proposed: BaselineRange): RangeReport & Objections {
  const period = usableRange(monitor, proposed);
  const report = reportOn(monitor, period, freeze(monitor, period));
  const unmeasured = backlogOf(monitor.store, monitor.graders, includedRanges(period)).size;
  if (unmeasured > 0) {
    report.advice.unshift(
      `${unmeasured} records were graded under other settings. Approval first grades them again, which this preview does not.`,
    );
  }
  return { ...report, ...obstaclesTo(monitor, period) };
}
