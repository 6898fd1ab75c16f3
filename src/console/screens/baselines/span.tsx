import type { JSX } from 'preact';
import type { SeriesSensitivity, SpanReport } from '../../../baseline/describe.ts';
import { count, counted, lapse, moment, percent } from '../../../domain/format.ts';
import { sliceName, versionName } from '../../../domain/labels.ts';
import { Badge, MeasureName } from '../../parts/badge.tsx';
import { Facts } from '../../parts/card.tsx';
import { Chips } from '../../parts/chips.tsx';
import { Remarks } from '../../parts/message.tsx';
import { Rate } from '../../parts/rate.tsx';
import { Table } from '../../parts/table.tsx';

export const rangeText = ({ from, to }: { from: string; to: string }): string => `${moment(from)} to ${moment(to)}`;
const wait = (hours: number | null): string => (hours === null ? 'Over a month' : lapse(hours * 3_600_000));

function Sensitivities({ series }: { series: SeriesSensitivity[] }): JSX.Element {
  return (
    <Table
      rows={series}
      columns={{
        Grader: (each) => (
          <>
            <MeasureName {...each} />
            {each.threshold !== undefined && <small class="under">no worse than {count(each.threshold)}</small>}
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
export function Span({ report }: { report: SpanReport }): JSX.Element {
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
          ['From', moment(report.from)],
          ['To', moment(report.to)],
          ['Left out', excluded.map(rangeText).join(', ')],
          ['Sampled records', count(records)],
          ...mixes,
        ]}
      />
      <Remarks texts={advice} />
      <Sensitivities series={overall} />
      <p class="muted small">The smallest drop takes 30 days to page. Each figure is met about half the time.</p>
      {sliced.length > 0 && (
        <details>
          <summary>{counted(sliced.length, 'series', 'series')} by slice</summary>
          <Sensitivities series={sliced} />
        </details>
      )}
    </>
  );
}
