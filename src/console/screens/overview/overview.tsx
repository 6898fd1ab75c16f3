import type { JSX } from 'preact';
import { formatTime, plural } from '../../../domain/format.ts';
import type { Overview } from '../../../report/overview.ts';
import { Sparkline } from '../../charts/sparkline.tsx';
import { lossesHref } from '../../links.ts';
import { AlertTable } from '../../parts/alert-table.tsx';
import { Badge, MeasureName, StateBadge, type Tone } from '../../parts/badge.tsx';
import { Card } from '../../parts/card.tsx';
import { Loaded } from '../../parts/loaded.tsx';
import { Message, Remarks } from '../../parts/message.tsx';
import { Rate } from '../../parts/rate.tsx';
import { Table } from '../../parts/table.tsx';
import { href } from '../../route.ts';
import { useLiveData } from '../../use-data.ts';
import { Pipeline } from './pipeline.tsx';

const ANSWERS: Record<Overview['verdict'], [Tone, string]> = {
  worse: ['bad', 'Yes'],
  ok: ['good', 'No drop found'],
  cannot_tell: ['unsure', 'Cannot tell'],
};

/** One regression pages in many slices. The broadest come first, and the rest must not push the graders away. */
const ALERTS_SHOWN = 4;
const narrowness = ({ slice }: Overview['alerts'][number]): number => Object.keys(slice).length;

function Answer({ verdict, reasons, baseline, now, isStale }: Overview & { isStale: boolean }): JSX.Element {
  const [tone, answer] = ANSWERS[isStale ? 'cannot_tell' : verdict];
  const sentence = reasons.join(' ');
  return (
    <section class={`answer ${tone}`}>
      <h1>Is the agent worse than the approved release?</h1>
      <strong>{answer}</strong>
      <p>
        <Message text={isStale ? 'The latest state could not be loaded.' : sentence} />
      </p>
      <p class="muted small">
        {baseline && (
          <>
            Against <a href={href(`baselines/${baseline.id}`)}>baseline {baseline.id}</a>, approved by{' '}
            {baseline.approved_by}.{' '}
          </>
        )}
        As of {formatTime(now)} UTC.
      </p>
    </section>
  );
}

function Graders({ graders }: Overview): JSX.Element {
  return (
    <Table
      rows={graders}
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
        State: ({ state, slices, drifting_slices }) =>
          state === 'ok' && drifting_slices > 0 ? (
            <Badge tone="bad">Worse in {plural(drifting_slices, 'slice')}</Badge>
          ) : (
            <>
              <StateBadge state={state} />
              {drifting_slices > 0 && (
                <small class="under">{`${drifting_slices} of ${plural(slices, 'slice')} paging`}</small>
              )}
            </>
          ),
        'Recent pass rate': ({ live }) => <Rate of={live} none="No recent votes" />,
        Baseline: ({ baseline }) => <Rate of={baseline} none="None" />,
        Trend: ({ trend }) => <Sparkline trend={trend} />,
      }}
    />
  );
}

export function OverviewScreen(): JSX.Element {
  const data = useLiveData<Overview>('overview');
  return (
    <Loaded data={data}>
      {(overview) => {
        const open = overview.alerts.filter(({ state }) => state === 'open');
        const shown = open.toSorted((a, b) => narrowness(a) - narrowness(b)).slice(0, ALERTS_SHOWN);
        return (
          <>
            <Answer {...overview} isStale={data.error !== undefined} />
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
                {overview.notices.length > 0 && (
                  <Card title="Notices" note="These page no one">
                    <Remarks texts={overview.notices.map(({ message }) => message)} />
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
