import type { JSX } from 'preact';
import { plural } from '../../../domain/format.ts';
import type { Overview } from '../../../report/overview.ts';
import { Sparkline } from '../../charts/sparkline.tsx';
import { lossesHref } from '../../links.ts';
import { AlertTable } from '../../parts/alert-table.tsx';
import { Badge, MeasureName, StateBadge } from '../../parts/badge.tsx';
import { Card } from '../../parts/card.tsx';
import { Loaded } from '../../parts/loaded.tsx';
import { Message, Remarks } from '../../parts/message.tsx';
import { Rate } from '../../parts/rate.tsx';
import { Table } from '../../parts/table.tsx';
import { href } from '../../route.ts';
import { useData, useLive } from '../../use-data.ts';
import { shownVerdict, useVerdict } from '../../verdict.tsx';
import { Answer } from './answer.tsx';
import { Pipeline } from './pipeline.tsx';

/** One regression pages in many slices. The broadest come first, and the rest must not push the graders away. */
const ALERTS_SHOWN = 4;
const narrowness = ({ slice }: Overview['alerts'][number]): number => Object.keys(slice).length;

function State({ grader, alerts }: { grader: Overview['graders'][number]; alerts: Overview['alerts'] }): JSX.Element {
  const { state, slices, drifting_slices } = grader;
  const erring = alerts.filter(
    (each) => each.state === 'open' && each.test === 'errors' && each.grader === grader.grader,
  );
  if (state === 'ok' && drifting_slices > 0)
    return <Badge tone="bad">Worse in {plural(drifting_slices, 'slice')}</Badge>;
  if (state === 'ok' && erring.length > 0)
    return <Badge tone="bad">Cannot grade {plural(erring.length, 'slice')}</Badge>;
  return (
    <>
      <StateBadge state={state} />
      {drifting_slices > 0 && <small class="under">{`${drifting_slices} of ${plural(slices, 'slice')} paging`}</small>}
    </>
  );
}

function Graders({ graders, alerts }: Overview): JSX.Element {
  return (
    <Table
      rows={graders}
      remark={({ reason }) => reason && <Message text={reason} />}
      columns={{
        Grader: (each) => (
          <>
            <MeasureName
              {...each}
              to={
                each.state === 'erroring' ? href('slices', { grader: each.grader, outcome: 'error' }) : lossesHref(each)
              }
            />
            <small class="under">{each.risk === 'critical' ? `${each.type} · critical` : each.type}</small>
          </>
        ),
        State: (each) => <State grader={each} alerts={alerts} />,
        'Recent pass rate': ({ live }) => <Rate of={live} none="No recent votes" />,
        Baseline: ({ baseline }) => <Rate of={baseline} none="None" />,
        Trend: ({ trend }) => <Sparkline trend={trend} />,
      }}
    />
  );
}

export function OverviewScreen(): JSX.Element {
  const data = useLive(useData<Overview>('overview'));
  // The bar is the first to learn that the monitor has hung.
  const bar = useVerdict();
  const isCutOff = bar.verdict === undefined && bar.reasons.length > 0;
  return (
    <Loaded data={{ ...data, isOld: data.isOld || isCutOff }}>
      {(overview) => {
        const open = overview.alerts.filter(({ state }) => state === 'open');
        const shown = open.toSorted((a, b) => narrowness(a) - narrowness(b)).slice(0, ALERTS_SHOWN);
        const notices = overview.notices.filter(
          ({ kind, message }) => kind !== 'critical_failures' && !overview.reasons.includes(message),
        );
        return (
          <>
            <Answer overview={overview} shown={isCutOff ? bar : shownVerdict(data)} />
            {open.length > 0 && (
              <Card
                title="Open alerts"
                note={
                  <a href={href('alerts')}>{shown.length < open.length ? `See all ${open.length}` : 'All alerts'}</a>
                }
                flush
              >
                <AlertTable alerts={shown} />
              </Card>
            )}
            <div class="columns">
              <Card title="Graders" note="The band in a trend is the baseline" flush>
                <Graders {...overview} />
              </Card>
              <div class="stack">
                {notices.length > 0 && (
                  <Card title="Notices" note="Also worth a look">
                    <Remarks texts={notices.map(({ message }) => message)} />
                  </Card>
                )}
                <Pipeline {...overview} />
              </div>
            </div>
          </>
        );
      }}
    </Loaded>
  );
}
