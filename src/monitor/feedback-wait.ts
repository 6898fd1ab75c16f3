import { DAY, minuteOf } from '../domain/time.ts';
import type { Grader } from '../graders/grader.ts';
import type { Store } from '../store/store.ts';
import type { Monitor } from './monitor.ts';

const DEFAULT_WAIT = DAY;

/**
 * How long a grader's newest minutes are unfinished for want of feedback. Every record, in the baseline or live, is
 * given this same time to be corrected, and is not compared until it has had it.
 */
export function feedbackWait(store: Store, { settings }: Grader): number {
  if (settings.type !== 'metric') return 0;
  const comesLate = settings.silence !== undefined || store.ledger.total('feedback_by_metric', settings.metric) > 0;
  return settings.wait ?? (comesLate ? DEFAULT_WAIT : 0);
}

/** The first minute whose records may still get feedback. */
export function settledBefore(monitor: Monitor, grader: Grader): number {
  const wait = feedbackWait(monitor.store, grader);
  return wait > 0 ? minuteOf(monitor.clock() - wait) : Number.MAX_SAFE_INTEGER;
}
