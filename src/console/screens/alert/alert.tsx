import type { JSX } from 'preact';
import type { Test } from '../../../domain/alert.ts';
import { formatNumber, formatTime, percent } from '../../../domain/format.ts';
import { sliceName } from '../../../domain/labels.ts';
import { DAY } from '../../../domain/time.ts';
import type { AlertReport } from '../../../report/alert.ts';
import { send } from '../../api.ts';
import type { Mark } from '../../charts/rate-chart.tsx';
import { SeriesChart } from '../../charts/series-chart.tsx';
import { lossesHref, pairsOf } from '../../links.ts';
import { AlertBadge, MeasureName } from '../../parts/badge.tsx';
import { Card, Empty, Facts, PageHead } from '../../parts/card.tsx';
import { InteractionList } from '../../parts/interaction-list.tsx';
import { Loaded } from '../../parts/loaded.tsx';
import { Rate, rateName } from '../../parts/rate.tsx';
import { SignedForm } from '../../parts/signed-form.tsx';
import { useData, useLive } from '../../use-data.ts';
import { Cause, Contributions } from './breakdown.tsx';

const FAULTS: Record<Test, string> = {
  drift: 'worse than the baseline',
  floor: 'under its floor',
  errors: 'unable to grade more records than before',
};
const VERSIONS_MARKED = 5;

/** The chart shows as long before the first mark as has passed since the onset. */
function Chart(alert: AlertReport): JSX.Element {
  const { grader, quantile, slice, test, onset, fired_at, cleared_at, version_changes, since_onset } = alert;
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
  // In whole days, so that a refresh does not ask for another range and draw the chart anew.
  const lead = DAY * Math.max(1, Math.round((end - Date.parse(onset)) / DAY));
  const from = new Date(Math.min(...marks.map(({ at }) => Date.parse(at))) - lead).toISOString();
  const to = cleared_at && new Date(end + lead).toISOString();
  return (
    <SeriesChart
      query={{ grader, quantile, slice: pairsOf(slice), from, to, test: test === 'errors' ? test : undefined }}
      baseline={alert.baseline}
      marks={marks}
      isLive={!cleared_at}
    />
  );
}

function Head(alert: AlertReport): JSX.Element {
  const { id, slice, level, test, onset, fired_at, cleared_at, floor, threshold, new_traffic, found_late_at } = alert;
  const verb = cleared_at ? 'was' : level === 'page' ? 'is' : 'may be';
  const place = sliceName(slice) === 'all' ? '' : ` on ${sliceName(slice)}`;
  return (
    <>
      <PageHead
        title={
          <>
            <MeasureName {...alert} /> {`${verb} ${FAULTS[test]}${place}`}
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
      {new_traffic && (
        <p class="callout plain">
          Most of the extra {test === 'errors' ? 'errors' : 'failures'} are in new traffic, with labels that the
          baseline lacks. It was compared with the closest traffic that the baseline has.
        </p>
      )}
      {found_late_at && (
        <p class="callout plain">
          This was found at {formatTime(found_late_at)}, in records that came late. The other times are the records'
          own.
        </p>
      )}
      <Facts
        tiles
        rows={[
          [test === 'errors' ? 'Graded since the onset' : 'Since the onset', <Rate of={alert.since_onset} />],
          [test === 'errors' ? 'Graded when it fired' : 'When it fired', <Rate of={alert.live} />],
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
  const loaded = useData<AlertReport>(`alerts/${id}`);
  const data = useLive(loaded, { isOn: !loaded.value?.cleared_at });
  const ofErrors = data.value?.test === 'errors';
  return (
    <Loaded data={data}>
      {(alert) => (
        <>
          <Head {...alert} />
          <div class="columns">
            <Card title={rateName(ofErrors)} note="Point at the line, or use the arrow keys">
              <Chart {...alert} />
            </Card>
            <Cause {...alert} />
          </div>
          <Contributions {...alert} />
          <Card
            title={ofErrors ? 'Examples that could not be graded' : 'Failing examples'}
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
