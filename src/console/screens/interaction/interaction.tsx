import type { JSX } from 'preact';
import { formatNumber, formatTime } from '../../../domain/format.ts';
import type { Interaction } from '../../../domain/interaction.ts';
import { versionKey } from '../../../domain/labels.ts';
import type { Explanation } from '../../../report/explain.ts';
import type { JudgeView } from '../../../server/api/baselines.ts';
import { get, send } from '../../api.ts';
import { Badge, MeasureName, StateBadge } from '../../parts/badge.tsx';
import { Card, Empty, Facts, PageHead } from '../../parts/card.tsx';
import { Conversation } from '../../parts/conversation.tsx';
import { Loaded } from '../../parts/loaded.tsx';
import { Message } from '../../parts/message.tsx';
import { SignedForm } from '../../parts/signed-form.tsx';
import { go, href, withQuery } from '../../route.ts';
import { useLoad } from '../../use-data.ts';

const ORDER = ['fail', 'error', 'pass', 'skip'];

function Verdicts({ verdicts, judges }: { verdicts: Explanation['verdicts']; judges: JudgeView[] }): JSX.Element {
  const sorted = verdicts.toSorted((a, b) => ORDER.indexOf(a.outcome) - ORDER.indexOf(b.outcome));
  return (
    <div class="list">
      {sorted.map(({ grader, fingerprint, outcome, reason, quote, value, confirmed }) => (
        <div key={grader + fingerprint} class="item stack tight">
          <div class="spread">
            <MeasureName grader={grader} judge={judges.find((judge) => judge.grader === grader)} />
            {value === undefined ? <StateBadge state={outcome} /> : <Badge tone="plain">{formatNumber(value)}</Badge>}
          </div>
          {reason && <p class="text muted small">{reason}</p>}
          {quote && (
            <p class="text small">
              <mark>{quote}</mark>
            </p>
          )}
          {confirmed === false && <p class="small">A second opinion did not confirm it.</p>}
        </div>
      ))}
    </div>
  );
}

function Details({ slices, versions, metrics, conversation_id: conversation, trace_id }: Interaction): JSX.Element {
  const link = (key: string, value: string): JSX.Element => (
    <a href={href('slices', { slice: `${key}=${value}` })}>{value}</a>
  );
  type Row = [string, JSX.Element | string | undefined];
  const rows: Row[] = [
    ...Object.entries(slices).map(([key, value]): Row => [key, link(key, value)]),
    ...Object.entries(versions).map(([key, value]): Row => [key, link(versionKey(key), value)]),
    ...Object.entries(metrics).map(([key, value]): Row => [key, String(value)]),
    ['Conversation', conversation && <a href={href('slices', { conversation })}>{conversation}</a>],
    ['Trace', trace_id],
  ];
  return <Card title="Record">{rows.some(([, value]) => value) ? <Facts rows={rows} /> : 'It has no labels.'}</Card>;
}

function Story({ explanation, judges }: { explanation: Explanation; judges: JudgeView[] }): JSX.Element {
  const { request_id, interaction, summary, verdicts, other_verdicts, pending, judge_request } = explanation;
  const queue = async (signed: object): Promise<void> =>
    go(href('triage', await send<{ id: string }>('candidates', { ...signed, request_id })));
  return (
    <>
      <PageHead
        title={`Interaction ${request_id}`}
        note={interaction && `${formatTime(interaction.timestamp)} · ${summary}`}
      />
      <div class="columns">
        <div class="stack">
          <Card title="Conversation" note={interaction && 'Evidence is highlighted'}>
            {interaction ? (
              <Conversation interaction={interaction} quotes={verdicts.flatMap(({ quote }) => quote ?? [])} />
            ) : (
              <Empty title="No text is stored">
                <Message text={summary} />
              </Empty>
            )}
          </Card>
          {judge_request && (
            <details class="card padded">
              <summary>What the judge was sent</summary>
              <pre class="text">{judge_request}</pre>
            </details>
          )}
          {interaction && !verdicts.some(({ outcome }) => outcome === 'fail') && (
            <Card title="Is it wrong all the same?" note="Queue it for triage, to make a case of it">
              <SignedForm needs="triage" verb="Add to triage" act={queue} />
            </Card>
          )}
        </div>
        <div class="stack">
          {verdicts.length + pending.length > 0 && (
            <Card title="Verdicts" note={pending.length > 0 && `Waiting for ${pending.join(', ')}`} flush>
              <Verdicts verdicts={verdicts} judges={judges} />
            </Card>
          )}
          {other_verdicts.length > 0 && (
            <Card title="Under other settings" flush>
              <Verdicts verdicts={other_verdicts} judges={[]} />
            </Card>
          )}
          {interaction && <Details {...interaction} />}
        </div>
      </div>
    </>
  );
}

export function InteractionScreen({ requestId }: { requestId: string }): JSX.Element {
  const data = useLoad(requestId, () =>
    Promise.all([get<Explanation>(withQuery('explain', { request_id: requestId })), get<JudgeView[]>('judges')]),
  );
  return <Loaded data={data}>{([explanation, judges]) => <Story explanation={explanation} judges={judges} />}</Loaded>;
}
