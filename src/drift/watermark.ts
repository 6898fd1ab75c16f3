import { MINUTE, minuteOf } from '../domain/time.ts';

/** A lower hash may still replace a conversation's vote, so its newest minutes are left to settle. */
export const SETTLING = 5 * MINUTE;

/** The oldest record that has arrived and has no verdict yet. */
export interface Unfinished {
  arrivedAt: number;
  minute: number;
}

/** Before this time, every record that has arrived has its verdict. `readUpTo` is how far the sources have been read. */
export function finishedBefore(readUpTo: number, unfinished: readonly Unfinished[]): number {
  return Math.min(readUpTo, ...unfinished.map(({ arrivedAt }) => arrivedAt));
}

/**
 * A minute whose records are only partly graded leans towards whichever outcome is quicker to reach. An unfinished
 * record holds the watch behind its event time as well as its arrival, since a backlog arrives long after its events.
 */
export function lastWholeMinute(unfinished: readonly Unfinished[]): number {
  return Math.min(Number.MAX_SAFE_INTEGER, ...unfinished.map(({ minute }) => minute)) - 1;
}

/** The last minute of live traffic that may be tested. `wait` is how long a vote may yet change after its verdict. */
export function watermarkAt(readUpTo: number, unfinished: readonly Unfinished[], wait: number): number {
  return Math.min(minuteOf(finishedBefore(readUpTo, unfinished) - wait), lastWholeMinute(unfinished));
}
