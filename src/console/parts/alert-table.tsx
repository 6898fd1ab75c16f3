import type { JSX } from 'preact';
import { formatTime, percent } from '../../domain/format.ts';
import type { AlertSummary } from '../../report/alert-summary.ts';
import { href } from '../route.ts';
import { AlertBadge, MeasureName } from './badge.tsx';
import { Chips } from './chips.tsx';
import { Rate } from './rate.tsx';
import { Table } from './table.tsx';

export function AlertTable({ alerts }: { alerts: AlertSummary[] }): JSX.Element {
  return (
    <Table
      rows={alerts}
      columns={{
        Grader: (alert) => <MeasureName {...alert} to={href(`alerts/${alert.id}`)} />,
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
