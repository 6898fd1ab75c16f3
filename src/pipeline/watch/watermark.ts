import { conversationsVote } from '../../config/schema.ts';
import type { Unfinished } from '../../drift/watermark.ts';
import { finishedBefore, lastWholeMinute, SETTLING, watermarkAt } from '../../drift/watermark.ts';
import type { Grader } from '../../graders/grader.ts';
import { feedbackWait, settledBefore } from '../../monitor/feedback-wait.ts';
import type { Monitor } from '../../monitor/monitor.ts';
import type { Store } from '../../store/store.ts';

/** The last minute that the watch may step through for a grader. */
export type Watermark = (grader: Grader) => number;

/**
 * The oldest record that the grader has yet to finish, and the first of the traces that await assembly. Those hold the
 * watch by their arrival alone: one host whose clock is behind always has a trace waiting.
 */
function unfinishedOf(store: Store, grader: Grader): Unfinished[] {
  const arrivedAt = store.spans.firstArrival();
  const trace = arrivedAt === undefined ? undefined : { arrivedAt, minute: Number.MAX_SAFE_INTEGER };
  return [store.queue.oldestUnfinished(grader.name), trace].filter((each) => each !== undefined);
}

export function gradedUpTo(store: Store, grader: Grader, readUpTo: number): number {
  return finishedBefore(readUpTo, unfinishedOf(store, grader));
}

export function liveWatermark(monitor: Monitor, readUpTo: () => number): Watermark {
  const settling = conversationsVote(monitor.config) ? SETTLING : 0;
  return (grader) =>
    watermarkAt(readUpTo(), unfinishedOf(monitor.store, grader), settling + feedbackWait(monitor.store, grader));
}

/** A file has no arrival times, so the watch goes through its own minutes, to the last. */
export function storedWatermark(monitor: Monitor): Watermark {
  return (grader) =>
    Math.min(
      (monitor.store.interactions.extent(monitor.clock())?.to ?? 0) - 1,
      lastWholeMinute(unfinishedOf(monitor.store, grader)),
      settledBefore(monitor, grader) - 1,
    );
}
