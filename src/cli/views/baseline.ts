import type { RangeReport } from '../../baseline/describe.ts';
import { formatDuration, formatTime, percent, plural } from '../../domain/format.ts';
import { sliceName } from '../../domain/labels.ts';
import { HOUR } from '../../domain/time.ts';
import { bullets, page, printable, section, table } from '../terminal.ts';
import { measureName, rateWithInterval } from './rates.ts';

export function rangePage({ from, to, excluded, records, versions, series, advice }: RangeReport): string {
  const gaps = excluded.map((gap) => `, without ${formatTime(gap.from)} to ${formatTime(gap.to)}`).join('');
  const mixes = Object.entries(versions).map(
    ([key, mix]) =>
      `${key}: ${Object.entries(mix)
        .map(([value, n]) => `${value} ${percent(n / records)}`)
        .join(', ')}`,
  );
  return page(
    [`${plural(records, 'sampled record')} from ${formatTime(from)} to ${formatTime(to)} UTC${gaps}`, ...mixes]
      .map(printable)
      .join('\n'),
    section(
      'Series (the smallest drop takes 30 days to page; each figure is met about half the time)',
      series,
      (rows) =>
        table(
          ['GRADER', 'SLICE', 'PASS RATE [95%]', 'SMALLEST DROP', 'TWICE THAT IN', '15 POINTS IN'],
          rows.map((row) => [
            measureName(row) + (row.threshold === undefined ? '' : ` (${row.threshold.toLocaleString('en-US')})`),
            sliceName(row.slice),
            rateWithInterval(row.baseline),
            row.smallest_drop === null
              ? { text: 'none', colour: 'yellow' }
              : `${(row.smallest_drop * 100).toFixed(1)} points`,
            ...[row.hours_at_twice, row.hours_at_cliff].map((hours) =>
              hours === null ? '-' : formatDuration(hours * HOUR),
            ),
          ]),
        ),
    ),
    section('Good to know', advice, bullets),
  );
}
