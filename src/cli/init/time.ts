import { formatReader, isAmbiguous, parseTime } from '../../record/time.ts';
import { type Column, mostly, named } from './columns.ts';
import { CLOCK, TIME } from './names.ts';

export interface Timing {
  /** The date's column, and the clock's if it has one of its own. */
  columns: Column[];
  format?: string;
  warning?: string;
}

const EITHER_ORDER = /^\d\d?([/-])\d\d?\1(\d{4}|\d\d)(?:(,? )\d\d?:\d\d(:\d\d)?(\.\d+)?( ?[AP]M)?)?$/i;
const ONLY_CLOCK = /^\d\d?:\d\d(:\d\d)?( ?[AP]M)?$/i;
const LATEST = Date.UTC(2100, 0);

function isTime(value: unknown, isNamed: boolean): boolean {
  const text = typeof value === 'object' ? '' : String(value);
  // A long number is an epoch only if its name says so.
  if (!isNamed && /^[\d.]+$/.test(text)) return false;
  return (parseTime(text) ?? LATEST) < LATEST || isAmbiguous(text);
}

/** Day first or month first: the one that reads more of the dates, and failing that, puts them closer together. */
function settleOrder(texts: string[]): Pick<Timing, 'format' | 'warning'> {
  const parts = EITHER_ORDER.exec(texts.find((text) => EITHER_ORDER.test(text)) ?? '');
  if (!parts) return {};
  const [, mark, year = '', gap, seconds, fraction, half] = parts;
  const ending = `${seconds ? ':ss' : ''}${fraction ? '.u' : ''}${half?.replace(/[AP]M/i, 'a') ?? ''}`;
  const clock = gap ? `${gap}${half ? 'hh' : 'HH'}:mm${ending}` : '';
  const [best, other] = [`MM${mark}dd`, `dd${mark}MM`]
    .map((order) => {
      const format = `${order}${mark}${'y'.repeat(year.length)}${clock}`;
      const read = formatReader(format);
      const times = texts.flatMap((text) => read?.(text) ?? []);
      return { format, read: times.length, span: Math.max(...times) - Math.min(...times) };
    })
    .sort((a, b) => b.read - a.read || a.span - b.span);
  if (best?.read !== other?.read) return { format: best?.format };
  const warning = `every date in the sample can be read in two ways. If timestamp_format is wrong, make it '${other?.format}'.`;
  return { format: best?.format, warning };
}

export function findTime(columns: Column[]): Timing | undefined {
  const sure = new Set(named(columns, TIME.slice(0, -1)));
  const date = named(columns, TIME).find(
    (column) =>
      (column.path === 'timestamp' ||
        column.cells.filter((cell) => cell !== undefined).length > column.cells.length * 0.95) &&
      !/birth|рожден/.test(column.name) &&
      mostly({ ...column, values: column.values.slice(0, 100) }, (value) => isTime(value, sure.has(column))),
  );
  if (!date) return undefined;
  const clock = mostly(date, (value) => /:|^[\d.]{11,}$|^\d{9,}$/.test(String(value)))
    ? undefined
    : named(columns, CLOCK).find((column) => mostly(column, (value) => ONLY_CLOCK.test(String(value))));
  const texts = date.cells.map((cell, at) => `${cell} ${clock?.cells[at] ?? ''}`.trim());
  return { columns: clock ? [date, clock] : [date], ...settleOrder(texts) };
}
