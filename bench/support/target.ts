import { formatNumber } from '../../dist/domain/format.js';
import type { Row } from './group.ts';

export interface Target {
  text: string;
  unit: string;
  isMet(value: number): boolean;
}

export const atLeast = (limit: number, unit = '×'): Target => ({
  text: `at least ${limit}${unit}`,
  unit,
  isMet: (value) => value >= limit,
});

/** A time that start-up has swallowed is 0 or less, and meets nothing. */
export const atMost = (limit: number): Target => ({
  text: `at most ${limit}×`,
  unit: '×',
  isMet: (value) => value > 0 && value <= limit,
});

export const under = (limit: number, unit: string): Target => ({
  text: `under ${limit}${unit}`,
  unit,
  isMet: (value) => value < limit,
});

const shown = (value: number, unit: string): string =>
  value.toLocaleString('en-US', { maximumSignificantDigits: 3 }) + unit;

export const perSecond = (rate: number): string => `${formatNumber(Math.round(rate))}/s`;

export function standing(value: number, target?: Target): Row {
  if (!target) return { Target: 'none', Result: '' };
  return { Target: target.text, Result: target.isMet(value) ? 'met' : '**missed**' };
}

export function figure(what: string, value: number, target: Target): Row {
  return { What: what, Figure: shown(value, target.unit), ...standing(value, target) };
}

export function ratio(theirs: string, value: number, target?: Target): Row {
  return { Theirs: theirs, Ratio: shown(value, '×'), ...standing(value, target) };
}

/** A peer that cannot be installed or run, or whose verdicts are not ours, costs only its own rows. */
export function attempt<T>(work: Promise<T>): Promise<T | Error> {
  return work.catch((error: Error) => {
    process.exitCode = 1;
    return error;
  });
}

export function notRun({ message }: Error, target: Target): Row {
  // A stack trace ends with its cause.
  const cause = message.replace(/\s+/g, ' ').slice(-300);
  return { Theirs: `not measured: ${cause}`, Ratio: '', Target: target.text, Result: '**unknown**' };
}

/** The times are in seconds. */
export function tenfold(what: string, small: number, large: number): Row {
  return {
    'Ten times the': what,
    'Time, less start-up': `${small.toFixed(2)} s and ${large.toFixed(2)} s`,
    Ratio: shown(large / small, '×'),
    ...standing(large / small, atMost(12)),
  };
}
