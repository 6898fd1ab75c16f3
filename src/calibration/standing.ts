import type { Grader } from '../graders/grader.ts';
import type { Monitor } from '../monitor/monitor.ts';

/** How far a judge's numbers can be believed. It is shown wherever they are. */
export interface JudgeStanding {
  state: 'calibrated' | 'uncalibrated' | 'below_minimum';
  kappa: number | null;
}

/** Fewer labels than this give a kappa that could be almost anything. */
export const MIN_LABELS = 30;

/** `erratic`: it erred on so many bad replies that its kappa, which covers no error, flatters it. */
export function standingFrom(
  { kappa, items, erratic }: { kappa: number | null; items: number; erratic?: boolean },
  minKappa: number,
): JudgeStanding['state'] {
  if (kappa === null || items < MIN_LABELS) return 'uncalibrated';
  return kappa < minKappa || erratic ? 'below_minimum' : 'calibrated';
}

/** Undefined for a code grader. A calibration holds only for the fingerprint that it measured. */
export function judgeStanding({ store, config }: Monitor, grader: Grader): JudgeStanding | undefined {
  if (grader.kind !== 'judge' || !config.judge) return undefined;
  const { kappa = null, items = 0, report } = store.labels.calibration(store.instruments.find(grader)) ?? {};
  return { state: standingFrom({ kappa, items, erratic: report?.erratic }, config.judge.min_kappa), kappa };
}
