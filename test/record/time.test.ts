import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseTime } from '../../src/record/decode.ts';
import { decode } from './support.ts';

test.each([
  ...[
    '2027-01-14T22:15:00Z',
    '2027-01-14T22:15',
    '2027-01-14 22:15:00.000000',
    '2027-01-15T01:15:00+03:00',
    '2027-01-15 01:15:00+03',
  ],
  ...[
    '20270114T221500Z',
    '14.01.2027 22:15',
    '14/01/2027, 22:15:00',
    '1/14/27 10:15 PM',
    '2027/01/14 22:15 UTC',
    '14-Jan-2027 22:15',
  ],
  ...['Thu, 14 Jan 2027 22:15:00 GMT', 'January 14, 2027 at 10:15 pm', '14 января 2027 г., 22:15'],
  ...['1799964900', '1799964900000', '1799964900000000', '1799964900000000000'],
])('reads %s', (text) => {
  expect(parseTime(text)).toBe(Date.UTC(2027, 0, 14, 22, 15));
});

test.each([
  '',
  '10:15',
  '2027-02-30T00:00:00Z',
  '2027-01-14 25:00',
  '2027-01-14 10:00 MSK',
  '07/02/2023',
  '46401.5',
  '0001-01-01T00:00:00Z',
  '20270114221500',
])('does not guess at "%s"', (text) => {
  expect(parseTime(text)).toBeUndefined();
});

test('reads back any moment, and a bare day as its midnight', async () => {
  const moment = fc.integer({ min: 0, max: 5e12 });
  await fc.assert(
    fc.property(moment, (time) => parseTime(new Date(time).toISOString()) === time),
    { seed: 1, numRuns: 500 },
  );
  expect(parseTime('2026-03-01')).toBe(Date.UTC(2026, 2, 1));
});

test('an ambiguous date needs timestamp_format, in any common notation', () => {
  const record = { output: '', timestamp: '07/02/2023, 21:28:40' };
  expect(decode(record).error).toMatch(/day or its month first; set timestamp_format/);
  for (const timestamp_format of ['MM/dd/yyyy, HH:mm:ss', 'MM/DD/YYYY, HH:mm:ss', '%m/%d/%Y, %H:%M:%S']) {
    expect(decode(record, { timestamp_format }).timestamp).toBe('2023-07-02T21:28:40Z');
    expect(decode({ output: '', timestamp: '13/02/2023, 21:28:40' }, { timestamp_format }).invalid).toBe(
      'bad_timestamp',
    );
  }
});
