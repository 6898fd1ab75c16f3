import { conversationsVote } from '../config/schema.ts';
import { MINUTE, minuteOf } from '../domain/time.ts';
import type { Grader } from '../graders/grader.ts';
import { feedbackWait, settledBefore } from './feedback.ts';
import type { Monitor } from './monitor.ts';

/** A lower hash may still replace a conversation's vote, so its newest minutes are left to settle. */
const SETTLING = 5 * MINUTE;

/** The last minute that the watch may step through for a grader. */
export type Watermark = (grader: Grader) => number;

/** Before this time, every record that has arrived has its verdict. `readUpTo` is how far the sources have been read. */
export function gradedUpTo({ store }: Monitor, grader: Grader, readUpTo: number): number {
  const unfinished = store.queue.oldestUnfinished(grader.name)?.arrivedAt;
  return Math.min(readUpTo, unfinished ?? readUpTo, store.spans.oldest().arrivedAt ?? readUpTo);
}

/**
 * A minute whose records are only partly graded leans towards whichever outcome is quicker to reach. The oldest
 * unfinished record or waiting trace holds the watch behind its event time as well, since a backlog arrives long
 * after its events.
 */
function lastWholeMinute({ store }: Monitor, grader: Grader): number {
  const none = Number.MAX_SAFE_INTEGER;
  return Math.min(store.queue.oldestUnfinished(grader.name)?.minute ?? none, store.spans.oldest().minute ?? none) - 1;
}

export function liveWatermark(monitor: Monitor, readUpTo: () => number): Watermark {
  const settling = conversationsVote(monitor.config) ? SETTLING : 0;
  return (grader) =>
    Math.min(
      minuteOf(gradedUpTo(monitor, grader, readUpTo()) - settling - feedbackWait(monitor, grader)),
      lastWholeMinute(monitor, grader),
    );
}

/** A file has no arrival times, so the watch goes through its own minutes, to the last. */
export function storedWatermark(monitor: Monitor): Watermark {
  return (grader) =>
    Math.min(
      (monitor.store.interactions.extent()?.to ?? 0) - 1,
      lastWholeMinute(monitor, grader),
      settledBefore(monitor, grader) - 1,
    );
}
