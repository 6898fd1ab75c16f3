import type { JSX } from 'preact';
import { formatNumber, formatTime, percent } from '../../../domain/format.ts';
import { sliceName } from '../../../domain/labels.ts';
import type { AlertReport } from '../../../report/alert.ts';
import { send } from '../../api.ts';
import type { Mark } from '../../charts/rate-chart.tsx';
import { SeriesChart } from '../../charts/series-chart.tsx';
import { lossesHref, pairsOf } from '../../links.ts';
import { AlertBadge, MeasureName } from '../../parts/badge.tsx';
import { Card, Empty, Facts, PageHead } from '../../parts/card.tsx';
import { InteractionList } from '../../parts/interaction-list.tsx';
import { Loaded } from '../../parts/loaded.tsx';
import { Rate } from '../../parts/rate.tsx';
import { SignedForm } from '../../parts/signed-form.tsx';
import { useData } from '../../use-data.ts';
import { Cause, Contributions } from './breakdown.tsx';

const LEAST_LEAD_MS = 86_400_000;
const VERSIONS_MARKED = 5;

/** The chart shows as long before the first mark as has passed since the onset. */
function Chart(alert: AlertReport): JSX.Element {
  const { grader, quantile, slice, onset, fired_at, cleared_at, version_changes, since_onset } = alert;
  const marks: Mark[] = [
    ...version_changes.slice(-VERSIONS_MARKED).map(
      ({ at, key, value, change }): Mark => ({
        at,
        label: `${key} ${value} ${change.replace('_', ' ')}`,
        kind: 'version',
      }),
    ),
    { at: onset, label: 'Onset', kind: 'alert' },
    { at: fired_at, label: 'Fired', kind: 'alert' },
  ];
  if (cleared_at) marks.push({ at: cleared_at, label: 'Closed', kind: 'alert' });
  const end = Date.parse(since_onset?.until ?? fired_at);
  const lead = Math.max(LEAST_LEAD_MS, end - Date.parse(onset));
  const from = new Date(Math.min(...marks.map(({ at }) => Date.parse(at))) - lead).toISOString();
  const to = cleared_at && new Date(end + lead).toISOString();
  return (
    <SeriesChart
      query={{ grader, quantile, slice: pairsOf(slice), from, to }}
      baseline={alert.baseline}
      marks={marks}
    />
  );
}

function Head(alert: AlertReport): JSX.Element {
  const { id, slice, level, test, onset, fired_at, cleared_at, floor, threshold } = alert;
  const verb = cleared_at ? 'was' : level === 'page' ? 'is' : 'may be';
  const place = sliceName(slice) === 'all' ? '' : ` on ${sliceName(slice)}`;
  return (
    <>
      <PageHead
        title={
          <>
            <MeasureName {...alert} />{' '}
            {`${verb} ${test === 'floor' ? 'under its floor' : 'worse than the baseline'}${place}`}
          </>
        }
        note={
          <>
            <AlertBadge {...alert} />
            <span>
              Alert {id} · began about {formatTime(onset)} · fired {formatTime(fired_at)}
              {cleared_at && ` · closed ${formatTime(cleared_at)}`}
            </span>
          </>
        }
      />
      <Facts
        tiles
        rows={[
          ['Since the onset', <Rate of={alert.since_onset} />],
          ['When it fired', <Rate of={alert.live} />],
          floor === undefined
            ? [`Baseline ${alert.baseline_id}`, <Rate of={alert.baseline} />]
            : ['Floor', <b>{percent(floor)}</b>],
          ['A pass is no worse than', threshold !== undefined && <b>{formatNumber(threshold)}</b>],
        ]}
      />
    </>
  );
}

export function AlertScreen({ id }: { id: string }): JSX.Element {
  const data = useData<AlertReport>(`alerts/${id}`);
  return (
    <Loaded data={data}>
      {(alert) => (
        <>
          <Head {...alert} />
          <div class="columns">
            <Card title="Pass rate" note="Point at the line, or use the arrow keys">
              <Chart {...alert} />
            </Card>
            <Cause {...alert} />
          </div>
          <Contributions {...alert} />
          <Card
            title="Failing examples"
            note={<a href={lossesHref(alert, { from: alert.onset, to: alert.cleared_at })}>All since the onset</a>}
            flush
          >
            <InteractionList items={alert.examples} grader={alert.grader} />
            {alert.examples.length === 0 && (
              <Empty title="No example is stored">They may have passed their retention.</Empty>
            )}
          </Card>
          {alert.state === 'open' && (
            <Card title="Reset" note="Closes the alert by hand. Its series pages again if the drop goes on">
              <SignedForm
                needs="triage"
                verb="Reset the alert"
                act={(signed) => send(`alerts/${id}/reset`, signed).then(data.reload)}
              />
            </Card>
          )}
        </>
      )}
    </Loaded>
  );
}
