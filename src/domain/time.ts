/** Milliseconds since the epoch. An argument everywhere, so that tests need not wait. */
export type Clock = () => number;

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const MINUTES_PER_DAY = 1440;

/** Drift is kept in whole minutes since the epoch. */
export function minuteOf(time: number): number {
  return Math.floor(time / MINUTE);
}

export function isoOf(time: number): string {
  return new Date(time).toISOString().replace('.000Z', 'Z');
}

export function isoOfMinute(minute: number): string {
  return isoOf(minute * MINUTE);
}

/** A record may be this far ahead of our clock before its own is taken to be wrong. */
export const CLOCK_SKEW = 2 * MINUTE;
