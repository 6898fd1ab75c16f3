import type { Grader } from '../graders/grader.ts';
import { instrumentOf, type Monitor } from '../pipeline/monitor.ts';

/** How far a judge's numbers can be believed. It is shown wherever they are. */
export interface JudgeStanding {
  state: 'calibrated' | 'uncalibrated' | 'below_minimum';
  kappa: number | null;
}

/** Fewer labels than this give a kappa that could be almost anything. */
export const MIN_LABELS = 30;

/** Undefined for a code grader. A calibration holds only for the fingerprint that it measured. */
export function judgeStanding({ store, config }: Monitor, grader: Grader): JudgeStanding | undefined {
  if (grader.kind !== 'judge' || !config.judge) return undefined;
  const {
    kappa = null,
    items = 0,
    report,
  } = store.labels.calibration(store.instruments.find(instrumentOf(grader))) ?? {};
  if (kappa === null || items < MIN_LABELS) return { state: 'uncalibrated', kappa };
  return { state: kappa < config.judge.min_kappa || report?.erratic ? 'below_minimum' : 'calibrated', kappa };
}
