import type { JSX } from 'preact';
import type { RangeReport, SeriesSensitivity } from '../../../baseline/describe.ts';
import { formatDuration, formatNumber, formatTime, percent, plural } from '../../../domain/format.ts';
import { sliceName, versionName } from '../../../domain/labels.ts';
import { Badge, MeasureName } from '../../parts/badge.tsx';
import { Facts } from '../../parts/card.tsx';
import { Chips } from '../../parts/chips.tsx';
import { Remarks } from '../../parts/message.tsx';
import { Rate } from '../../parts/rate.tsx';
import { Table } from '../../parts/table.tsx';

export const rangeText = ({ from, to }: { from: string; to: string }): string =>
  `${formatTime(from)} to ${formatTime(to)}`;
const wait = (hours: number | null): string => (hours === null ? 'Over a month' : formatDuration(hours * 3_600_000));

function Sensitivities({ series }: { series: SeriesSensitivity[] }): JSX.Element {
  return (
    <Table
      rows={series}
      columns={{
        Grader: (each) => (
          <>
            <MeasureName {...each} />
            {each.threshold !== undefined && <small class="under">no worse than {formatNumber(each.threshold)}</small>}
          </>
        ),
        Slice: ({ slice }) => <Chips labels={slice} none="All traffic" />,
        'Pass rate': ({ baseline }) => <Rate of={baseline} />,
        'Smallest drop': ({ smallest_drop: drop }) =>
          drop === null ? <Badge tone="unsure">None would page</Badge> : `${(drop * 100).toFixed(1)} points`,
        'Twice that in': ({ hours_at_twice }) => wait(hours_at_twice),
        '15 points in': ({ hours_at_cliff }) => wait(hours_at_cliff),
      }}
    />
  );
}

/** What a range holds, and how small a drop it can reveal. */
export function RangeFigures({ report }: { report: RangeReport }): JSX.Element {
  const { excluded, records, versions, series, advice } = report;
  const overall = series.filter(({ slice }) => sliceName(slice) === 'all');
  const sliced = series.filter((each) => !overall.includes(each));
  const mixes = Object.entries(versions).map(([key, mix]): [string, string] => [
    versionName(key),
    Object.entries(mix)
      .map(([value, n]) => `${value} ${percent(n / records)}`)
      .join(', '),
  ]);
  return (
    <>
      <Facts
        tiles
        rows={[
          ['From', formatTime(report.from)],
          ['To', formatTime(report.to)],
          ['Left out', excluded.map(rangeText).join(', ')],
          ['Sampled records', formatNumber(records)],
          ...mixes,
        ]}
      />
      <Remarks texts={advice} />
      <Sensitivities series={overall} />
      <p class="muted small">The smallest drop takes 30 days to page. Each figure is met about half the time.</p>
      {sliced.length > 0 && (
        <details>
          <summary>{plural(sliced.length, 'series', 'series')} by slice</summary>
          <Sensitivities series={sliced} />
        </details>
      )}
    </>
  );
}
