import type { JSX } from 'preact';
import { formatTime, percent } from '../../domain/format.ts';
import type { AlertSummary } from '../../report/alert-summary.ts';
import { href } from '../route.ts';
import { AlertBadge, MeasureName } from './badge.tsx';
import { Chips } from './chips.tsx';
import { Rate } from './rate.tsx';
import { Table } from './table.tsx';

function Kind({ test, new_traffic, found_late_at }: AlertSummary): JSX.Element | null {
  const remarks = [
    test === 'errors' && 'Errors: the rates are the share graded',
    new_traffic && 'In new traffic',
    found_late_at && 'Found in late records',
  ].filter(Boolean);
  return remarks.length > 0 ? <small class="under">{remarks.join(' · ')}</small> : null;
}

export function AlertTable({ alerts }: { alerts: AlertSummary[] }): JSX.Element {
  return (
    <Table
      rows={alerts}
      columns={{
        Grader: (alert) => (
          <>
            <MeasureName {...alert} to={href(`alerts/${alert.id}`)} />
            <Kind {...alert} />
          </>
        ),
        Slice: ({ slice }) => <Chips labels={slice} none="All traffic" />,
        State: (alert) => <AlertBadge {...alert} />,
        'When it fired': ({ live }) => <Rate of={live} />,
        Baseline: ({ baseline, floor }) =>
          floor === undefined ? <Rate of={baseline} /> : `Floor of ${percent(floor)}`,
        Fired: ({ fired_at }) => formatTime(fired_at),
      }}
    />
  );
}
