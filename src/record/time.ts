import { DateTime, type TokenParser } from 'luxon';
import { memoized } from '../domain/memo.ts';

const UTC = { zone: 'utc', locale: 'en-US' };
const YEAR_10000 = Date.UTC(10000, 0);

/** What nearly every sender writes. */
const RFC_3339 = /^\d{4}-\d\d-(\d\d)T\d\d:\d\d:\d\d(?:\.\d{1,9})?(?:Z|[+-]\d\d:\d\d)$/;
const DATE_AND_CLOCK =
  /^(.+?)(?:T|,? (?:at |в )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?([AP]M)? ?(?:Z|UTC|GMT)?([+-]\d\d(?::?\d\d)?)?$/i;
const EITHER_ORDER = /^(\d\d?)[/-](\d\d?)[/-](\d{4}|\d\d)\b/;
const DATE_FORMATS = [
  ...['yyyy-M-d', 'yyyy/M/d', 'yyyy.M.d', 'd.M.yy', 'd/M/yy', 'M/d/yy', 'd-M-yyyy', 'M-d-yyyy', 'd-MMM-yy'],
  ...['d MMM yy', 'd MMMM yyyy', 'MMM d yyyy', 'MMMM d yyyy', 'EEE d MMM yyyy', 'EEE MMM d yyyy', 'EEEE MMMM d yyyy'],
];

/** Users know strftime's letters, Moment's or Unicode's. Luxon reads the last. */
const SPELLINGS: Record<string, string> = {
  ...{ '%Y': 'yyyy', '%y': 'yy', '%m': 'M', '%d': 'd', '%b': 'MMM', '%B': 'MMMM', '%a': 'EEE', '%A': 'EEEE' },
  ...{ '%H': 'H', '%I': 'h', '%M': 'mm', '%S': 'ss', '%f': 'u', '%p': 'a', '%z': 'ZZZ' },
  ...{ YYYY: 'yyyy', YY: 'yy', DD: 'dd', D: 'd', A: 'a', T: "'T'" },
};

/** Milliseconds since the epoch, or nothing for a time that is unreadable or ambiguous. No zone means UTC. */
export function parseTime(text: string): number | undefined {
  if (text.length > 64) return undefined;
  const day = RFC_3339.exec(text)?.[1];
  // Date.parse rolls 30 February over into March, so the last days of a month take the careful path.
  if (day !== undefined && day <= '28') return inRange(Date.parse(text));
  const spelt = text.trim().replace(/\s+/g, ' ');
  if (/^\d{9,}([.,]\d+)?$/.test(spelt)) return fromEpoch(Number(spelt.replace(',', '.')));
  if (isAmbiguous(spelt)) return undefined;
  const parts = DATE_AND_CLOCK.exec(spelt);
  if (parts) return inRange(fromParts(parts));
  // Luxon would read a time with no date as today's.
  if (/^\d{8}(T|$)/.test(spelt)) return inRange(DateTime.fromISO(spelt, UTC).toMillis());
  return inRange(Date.parse(isoDate(spelt)));
}

/** Seconds, milliseconds, microseconds or nanoseconds: from 1973 to 2286 their ranges do not overlap. */
export function fromEpoch(count: number): number | undefined {
  for (const time of [count * 1e3, count, count / 1e3, count / 1e6]) {
    if (time >= 1e11 && time < 1e13) return Math.round(time);
  }
  return undefined;
}

/** Whether a date such as 07/02/2023 is one day in America and another elsewhere. */
export function isAmbiguous(text: string): boolean {
  const parts = EITHER_ORDER.exec(text.trim());
  const [first, second] = [Number(parts?.[1]), Number(parts?.[2])];
  return first <= 12 && second <= 12 && first !== second;
}

/** Reads times in one stated format, or gives nothing if the format cannot name a moment. */
export function formatReader(format: string): ((text: string) => number | undefined) | undefined {
  const tokens = format.replace(/'[^']*'|%\w|([A-Za-z])\1*/g, (token) => SPELLINGS[token] ?? token);
  const letters = tokens.replace(/'[^']*'/g, '');
  const twelveHours = letters.includes('h');
  if (![/y/, /M/, /d/].every((part) => part.test(letters)) || /M[^M]+M/.test(letters)) return undefined;
  if (twelveHours !== letters.includes('a') || letters.includes('%')) return undefined;
  // Spreadsheets drop leading zeros, which is harmless where a separator follows.
  const parser: TokenParser = DateTime.buildFormatParser(
    tokens.replace(/\b(MM|dd|HH|hh)\b/g, (pair) => pair.charAt(0)),
    UTC,
  );
  return (text) => inRange(DateTime.fromFormatParser(text.trim(), parser, UTC).toMillis());
}

function fromParts([, date = '', hour, minute, second = '00', fraction = '0', half, offset = '+00']: string[]): number {
  if (half && Number(hour) > 12) return Number.NaN;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const zone = `${offset.slice(0, 3)}:${offset.length > 3 ? offset.slice(-2) : '00'}`;
  const day = isoDate(date);
  return day
    ? Date.parse(`${day}T${String(hours).padStart(2, '0')}:${minute}:${second}.${fraction}${zone}`)
    : Number.NaN;
}

/** A day is spelt the same way thousands of times over, and trying the formats is slow. */
const isoDate = memoized(4096, (text) => readDate(text.replace(/,| ?г\.?$/g, '')));

function readDate(text: string): string {
  const locale = /[а-я]/i.test(text) ? 'ru' : UTC.locale;
  for (const format of DATE_FORMATS) {
    const date = DateTime.fromFormat(text, format, { ...UTC, locale });
    if (date.isValid) return date.toISODate();
  }
  return '';
}

function inRange(time: number): number | undefined {
  return time >= 0 && time < YEAR_10000 ? time : undefined;
}
