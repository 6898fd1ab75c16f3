import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { sliceName } from '../../../domain/labels.ts';
import type { AlertSummary } from '../../../report/alert-summary.ts';
import type { Status } from '../../../report/status.ts';
import { get } from '../../api.ts';
import { SeriesChart } from '../../charts/series-chart.tsx';
import { AlertTable } from '../../parts/alert-table.tsx';
import { MeasureName, StateBadge } from '../../parts/badge.tsx';
import { Card, Empty, PageHead } from '../../parts/card.tsx';
import { Loaded } from '../../parts/loaded.tsx';
import { Message, Remarks } from '../../parts/message.tsx';
import { rateName } from '../../parts/rate.tsx';
import { href, redirect } from '../../route.ts';
import { useLive, useLoad } from '../../use-data.ts';
import { useVerdict } from '../../verdict.tsx';

interface Alerts {
  /** Pages before warnings. */
  open: AlertSummary[];
  /** Newest first. */
  closed: AlertSummary[];
  series: Status['series'];
}

async function loadAlerts(): Promise<Alerts> {
  const [open, { alerts, series }] = await Promise.all([get<AlertSummary[]>('alerts'), get<Status>('status')]);
  return {
    open: open.sort((a, b) => a.level.localeCompare(b.level)),
    closed: alerts.filter(({ state }) => state !== 'open').sort((a, b) => b.fired_at.localeCompare(a.fired_at)),
    series,
  };
}

/** Where a Prometheus rule's link lands: it knows the series, and not the alert's id. */
function SeriesLink({ open, closed, series, params }: Alerts & { params: URLSearchParams }): JSX.Element | null {
  const grader = params.get('grader') ?? '';
  const [slice, quantile] = [params.get('slice') || 'all', params.get('percentile') || undefined];
  const isLinked = (each: Pick<AlertSummary, 'grader' | 'slice' | 'quantile'>): boolean =>
    each.grader === grader && sliceName(each.slice) === slice && each.quantile === quantile;
  const ofErrors = params.get('test') === 'errors';
  const id = [...open, ...closed].find((alert) => isLinked(alert) && (alert.test === 'errors') === ofErrors)?.id;
  useLayoutEffect(() => {
    if (id) redirect(href(`alerts/${id}`));
  }, [id]);
  if (id) return null;
  const query = { grader, quantile, slice: slice === 'all' ? undefined : slice };
  const known = series.find(isLinked);
  return (
    <>
      <PageHead
        title={
          <>
            <MeasureName grader={grader} quantile={quantile} judge={known?.judge} /> on {query.slice ?? 'all traffic'}
          </>
        }
        note={
          known && (
            <>
              <StateBadge state={known.state} />
              {known.reason && <Message text={known.reason} />}
            </>
          )
        }
      />
      <p class="callout unsure">
        This monitor has no alert for {ofErrors ? 'the errors of this series' : 'this series'}. See{' '}
        <a href={href('alerts')}>all alerts</a>, or{' '}
        <a href={href('slices', { ...query, outcome: ofErrors ? 'error' : undefined })}>the series' interactions</a>.
      </p>
      <Card title={rateName(ofErrors)}>
        <SeriesChart query={{ ...query, test: ofErrors ? 'errors' : undefined }} isLive />
      </Card>
    </>
  );
}

/** An empty list is good news only if the monitor was able to fill it. */
function NoneOpen(): JSX.Element {
  const { verdict, tone, reasons } = useVerdict();
  if (verdict === 'ok')
    return <Empty title="No alert is open">Every grader is able to raise one, and has found no drop.</Empty>;
  return (
    <div class="padded">
      <div class={`callout ${tone} stack tight`}>
        <b>
          {verdict ? 'No alert is open, but that is not an all-clear' : 'It is not known whether an alert is open now'}
        </b>
        <Remarks texts={reasons} />
      </div>
    </div>
  );
}

function AlertLists({ open, closed }: Alerts): JSX.Element {
  return (
    <>
      <PageHead
        title="Alerts"
        note="A page stays open until its rate recovers, a person resets it, or a new baseline supersedes it."
      />
      <Card title="Open" flush>
        {open.length > 0 ? <AlertTable alerts={open} /> : <NoneOpen />}
      </Card>
      {closed.length > 0 && (
        <Card title="Closed pages" flush>
          <AlertTable alerts={closed} />
        </Card>
      )}
    </>
  );
}

export function AlertsScreen({ params }: { params: URLSearchParams }): JSX.Element {
  return (
    <Loaded data={useLive(useLoad(String(params), loadAlerts))}>
      {(alerts) => (params.get('grader') ? <SeriesLink {...alerts} params={params} /> : <AlertLists {...alerts} />)}
    </Loaded>
  );
}
