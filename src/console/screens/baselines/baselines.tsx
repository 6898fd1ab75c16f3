import type { JSX } from 'preact';
import type { RangeReport } from '../../../baseline/describe.ts';
import type { BaselineSummary } from '../../../domain/baseline.ts';
import { formatNumber, formatTime } from '../../../domain/format.ts';
import type { AuditLine } from '../../../monitor/audit.ts';
import { get, send } from '../../api.ts';
import { Badge } from '../../parts/badge.tsx';
import { Card, Empty, PageHead } from '../../parts/card.tsx';
import { Loaded } from '../../parts/loaded.tsx';
import { SignedForm } from '../../parts/signed-form.tsx';
import { Table } from '../../parts/table.tsx';
import { goAfter, href } from '../../route.ts';
import { useData, useLoad } from '../../use-data.ts';
import { Proposal } from './proposal.tsx';
import { RangeFigures, rangeText } from './range.tsx';

const Standing = ({ active }: BaselineSummary): JSX.Element => (
  <Badge tone={active ? 'accent' : 'plain'}>{active ? 'In force' : 'Not in force'}</Badge>
);

function OneBaseline({ id }: { id: string }): JSX.Element {
  const data = useData<RangeReport & BaselineSummary>(`baselines/${id}`);
  const regrade = (signed: object): Promise<void> =>
    goAfter(send<BaselineSummary>('baselines/regrade', signed).then((made) => href(`baselines/${made.id}`)));
  return (
    <Loaded data={data}>
      {(baseline) => (
        <>
          <PageHead
            title={`Baseline ${baseline.id}`}
            note={
              <>
                <Standing {...baseline} />
                <span>{`Approved by ${baseline.approved_by} on ${formatTime(baseline.approved_at)}: ${baseline.reason}`}</span>
              </>
            }
          />
          <Card title="What it holds, and what it can reveal">
            <RangeFigures report={baseline} />
          </Card>
          {baseline.active ? (
            <Card
              title="Regrade"
              note="Grades the same records with today's graders, as a new baseline. It may call the judge"
            >
              <SignedForm needs="approve" verb="Regrade" act={regrade} />
            </Card>
          ) : (
            <Card title="Put it back in force" note="Everything after its end is watched afresh">
              <SignedForm
                needs="approve"
                verb="Activate"
                act={(signed) => send(`baselines/${id}/activate`, signed).then(data.reload)}
              />
            </Card>
          )}
        </>
      )}
    </Loaded>
  );
}

function Records({ baselines, audit }: { baselines: BaselineSummary[]; audit: AuditLine[] }): JSX.Element {
  return (
    <>
      <Card
        title="History"
        note={baselines.length > 0 && 'Open one to see its sensitivity, or to regrade or activate it'}
        flush
      >
        {baselines.length === 0 ? (
          <Empty title="No baseline has been approved">
            Drift is not watched until one is. Preview a good week or more above.
          </Empty>
        ) : (
          <Table
            rows={baselines.toSorted((a, b) => Number(b.id) - Number(a.id))}
            columns={{
              Baseline: ({ id }) => <a class="measure" href={href(`baselines/${id}`)}>{`Baseline ${id}`}</a>,
              State: Standing,
              Range: rangeText,
              Records: ({ records }) => formatNumber(records),
              Approved: ({ approved_by, approved_at }) => `${approved_by}, ${formatTime(approved_at)}`,
              Why: ({ reason }) => reason,
            }}
          />
        )}
      </Card>
      {audit.length > 0 && (
        <Card title="Audit log" note="The latest entries. They cannot be edited" flush>
          <Table
            rows={audit}
            columns={{
              Time: ({ at }) => formatTime(at),
              Who: ({ by }) => by,
              Did: ({ act }) => <code>{act}</code>,
              What: ({ subject }) => subject,
              Why: ({ reason }) => reason,
            }}
          />
        </Card>
      )}
    </>
  );
}

function AllBaselines({ params }: { params: URLSearchParams }): JSX.Element {
  const data = useLoad('all', () => Promise.all([get<BaselineSummary[]>('baselines'), get<AuditLine[]>('audit')]));
  return (
    <>
      <PageHead title="Baselines" note="Live traffic is compared with a frozen range that a person approved as good." />
      <Proposal params={params} />
      <Loaded data={data}>{([baselines, audit]) => <Records baselines={baselines} audit={audit} />}</Loaded>
    </>
  );
}

export function BaselinesScreen({ id, params }: { id?: string; params: URLSearchParams }): JSX.Element {
  return id ? <OneBaseline id={id} /> : <AllBaselines params={params} />;
}
