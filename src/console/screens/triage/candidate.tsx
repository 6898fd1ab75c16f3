import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { formatNumber, formatTime, plural } from '../../../domain/format.ts';
import type { Accepted } from '../../../triage/decide.ts';
import type { CandidateReport } from '../../../triage/show.ts';
import { send } from '../../api.ts';
import { interactionHref } from '../../links.ts';
import { Badge, MeasureName } from '../../parts/badge.tsx';
import { Card, Empty, Facts } from '../../parts/card.tsx';
import { Chips } from '../../parts/chips.tsx';
import { Conversation } from '../../parts/conversation.tsx';
import { Loaded, Problem } from '../../parts/loaded.tsx';
import { usePerson } from '../../session.tsx';
import { useData } from '../../use-data.ts';
import { CaseEditor, editsOf } from './case-editor.tsx';
import { KeyButton, useKeys } from './keys.tsx';
import { REJECTIONS, type Reviewing, reopen } from './reviewing.ts';

function Head(candidate: CandidateReport): JSX.Element {
  const { id, slice, risk, reopened, state, first_seen, last_seen } = candidate;
  return (
    <div class="stack tight">
      <h2 class="row subject">
        <MeasureName {...candidate} /> <Chips labels={slice} />
        {risk === 'critical' && <Badge tone="bad">Critical</Badge>}
        {reopened > 0 && <Badge tone="unsure">Came back</Badge>}
        {state !== 'open' && <Badge tone="plain">{state}</Badge>}
      </h2>
      <p class="muted">
        Candidate {id} · {plural(candidate.count, 'failure')} from {formatTime(first_seen)} to {formatTime(last_seen)}
      </p>
    </div>
  );
}

function Spread({ slices, versions }: CandidateReport): JSX.Element | null {
  const rows = [slices, versions].flatMap((side) =>
    Object.entries(side).map(([key, values]): [string, string] => [
      key,
      Object.entries(values)
        .sort(([, a], [, b]) => b - a)
        .map(([value, failures]) => `${value} (${formatNumber(failures)})`)
        .join(', '),
    ]),
  );
  if (rows.length === 0) return null;
  return (
    <Card title="Where it fails">
      <Facts rows={rows} />
    </Card>
  );
}

function Review({ candidate, isLocked, refusal, decide }: Reviewing & { candidate: CandidateReport }): JSX.Element {
  const { id, examples, state } = candidate;
  const { by, lacks } = usePerson();
  const [number, setNumber] = useState(1);
  const editor = useRef<HTMLFieldSetElement>(null);
  const example = examples[number - 1];
  const [isOpen, undo] = [state === 'open', () => reopen(id, by)];
  const disabled = isLocked || !isOpen;
  useEffect(() => {
    if (refusal) editor.current?.parentElement?.scrollIntoView({ block: 'nearest' });
  }, [refusal]);
  useKeys(['Escape'], () => editor.current?.querySelector<HTMLElement>(':focus')?.blur());

  const accept = (): void =>
    decide(async () => {
      const body = { by, example: number, edits: editsOf(editor.current) };
      const accepted = await send<Accepted>(`candidates/${id}/accept`, body);
      const caveat = accepted.judgeOnly ? ' Only the judge can fail it.' : '';
      return { summary: `Candidate ${id} is now the case ${accepted.case.id}.${caveat}`, undo };
    });
  const reject = (reason: string, label: string): void =>
    decide(async () => {
      await send(`candidates/${id}/reject`, { by, reason, example: number });
      return { summary: `Candidate ${id} was rejected: ${label.toLowerCase()}.`, undo };
    });
  const edit = (): void => editor.current?.querySelector('textarea')?.focus();

  const choices = examples.map(({ request_id }, at) => (
    <KeyButton
      key={request_id}
      keys={[String(at + 1)]}
      label=""
      look="quiet"
      disabled={at + 1 === number}
      act={() => setNumber(at + 1)}
    />
  ));
  return (
    <>
      <Head {...candidate} />
      <div class="decisions">
        <KeyButton keys={['A', 'Submit']} label="Accept" look="primary" disabled={disabled || !example} act={accept} />
        {REJECTIONS.map(([key, reason, label]) => (
          <KeyButton key={key} keys={[key]} label={label} disabled={disabled} act={() => reject(reason, label)} />
        ))}
        <KeyButton keys={['E']} label="Edit" disabled={disabled || !example} act={edit} />
      </div>
      <div class="columns">
        <div class="stack">
          {example ? (
            <Card title={`Example ${number} of ${examples.length}`} note={examples.length > 1 && choices}>
              <p class="callout plain text">{example.reason}</p>
              <Conversation
                key={number}
                interaction={example.interaction}
                quotes={example.quote ? [example.quote] : []}
              />
              <a class="small" href={interactionHref(example.request_id)}>
                All verdicts on {example.request_id}
              </a>
            </Card>
          ) : (
            <Empty title={candidate.reason}>Its examples have expired. Reject it, or wait for it to recur.</Empty>
          )}
          <Spread {...candidate} />
        </div>
        <Card title="The case" note="It must fail this answer">
          <Problem text={refusal} />
          {example && (
            <CaseEditor
              key={number}
              draft={example.draft}
              editor={editor}
              disabled={!isOpen || lacks('triage') !== undefined}
            />
          )}
        </Card>
      </div>
    </>
  );
}

export function CandidateReview({ id, ...reviewing }: Reviewing & { id: string }): JSX.Element {
  const data = useData<CandidateReport>(`candidates/${encodeURIComponent(id)}`);
  return <Loaded data={data}>{(candidate) => <Review candidate={candidate} {...reviewing} />}</Loaded>;
}
