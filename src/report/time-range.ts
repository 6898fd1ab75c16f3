import type { Range } from '../domain/baseline.ts';
import { UsageError } from '../domain/errors.ts';
import { duration } from '../domain/quantity.ts';
import { type Clock, MINUTE } from '../domain/time.ts';
import { parseTime } from '../record/time.ts';

/** A time as a person gives it: a date, an ISO time, `now`, or how long ago. It is rounded up to a whole minute. */
export function minuteNamed(text: string, field: string, clock: Clock): number {
  const ago = text === 'now' ? 0 : duration.safeParse(text.replace(/^(now)?-/, '')).data;
  const time = ago === undefined ? parseTime(text) : clock() - ago;
  if (time === undefined) {
    throw new UsageError(
      `"${text}" is not a time. Write 2027-01-04, 2027-01-04T10:15Z, now, or 14d for 14 days ago.`,
      field,
    );
  }
  return Math.ceil(time / MINUTE);
}

/** Reads `FROM..TO`. */
function rangeNamed(text: string, field: string, clock: Clock): Range {
  const ends = text.split(/\.\.|(?<=[\dZ])\/(?=\d{4}-)/).map((end) => minuteNamed(end.trim(), field, clock));
  const [from, to] = ends;
  if (ends.length !== 2 || from === undefined || to === undefined || from >= to) {
    throw new UsageError(
      'write a range as FROM..TO with the earlier time first, such as 2027-01-04..2027-01-06.',
      field,
    );
  }
  return { from, to };
}

export function baselineRangeNamed(
  { from, to, exclude = [] }: { from: string; to: string; exclude?: string[] },
  clock: Clock,
): Range & { excluded: Range[] } {
  return {
    from: minuteNamed(from, 'from', clock),
    to: minuteNamed(to, 'to', clock),
    excluded: exclude.map((range) => rangeNamed(range, 'exclude', clock)),
  };
}
