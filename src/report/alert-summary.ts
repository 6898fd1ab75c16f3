import { type JudgeStanding, judgeStanding } from '../calibration/standing.ts';
import type { Alert, Cause, Closure, Level, Test } from '../domain/alert.ts';
import type { Labels } from '../domain/labels.ts';
import type { Quantile } from '../domain/series.ts';
import { isoOf, isoOfMinute } from '../domain/time.ts';
import { type PassRate, passRateOf } from '../drift/pass-rate.ts';
import type { Monitor } from '../monitor/monitor.ts';

export interface AlertSummary {
  id: string;
  grader: string;
  slice: Labels;
  quantile?: Quantile;
  test: Test;
  level: Level;
  state: 'open' | Closure;
  cause: Cause;
  /** For a judge's grader. */
  judge?: JudgeStanding;
  fired_at: string;
  onset: string;
  /** When it closed, for whichever reason `state` gives. */
  cleared_at: string | null;
  /** The window that tripped the test. */
  live: (PassRate & { since: string }) | null;
  baseline: PassRate | null;
  /** The lowest allowed pass rate, for a floor. */
  floor?: number;
  /** Most of the extra failures are in cells that the baseline lacks, and were compared with the closest traffic that it has. */
  new_traffic?: true;
  /** When it was found, if that was only after records came late. */
  found_late_at?: string;
}

export function summarizeAlert(monitor: Monitor, alert: Alert): AlertSummary {
  const { id, grader, slice, quantile, test, level, minute, onset, closed, evidence } = alert;
  const configured = monitor.graders.find(({ name }) => name === grader);
  const live = passRateOf(evidence.live);
  return {
    id,
    grader,
    slice,
    quantile,
    test,
    level,
    state: closed?.as ?? 'open',
    cause: alert.cause ?? 'unknown',
    judge: configured && judgeStanding(monitor, configured),
    fired_at: isoOfMinute(minute),
    onset: isoOfMinute(onset),
    cleared_at: closed ? isoOfMinute(closed.minute) : null,
    live: live && { ...live, since: isoOfMinute(evidence.from) },
    baseline: passRateOf(evidence.baseline),
    floor: evidence.baseline ? undefined : 1 - evidence.baselineRate,
    new_traffic:
      (evidence.newTrafficLosses ?? -Infinity) > (evidence.live.k - evidence.baselineRate * evidence.live.n) / 2 ||
      undefined,
    found_late_at: evidence.foundLateAt === undefined ? undefined : isoOf(evidence.foundLateAt),
  };
}
