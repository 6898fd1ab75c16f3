import type { JSX } from 'preact';
import type { BlindItem } from '../../../calibration/blind.ts';
import type { Verdict } from '../../../domain/verdict.ts';
import { get, send } from '../../api.ts';
import { Badge } from '../../parts/badge.tsx';
import { Card, Empty, Facts } from '../../parts/card.tsx';
import { Conversation } from '../../parts/conversation.tsx';
import { Loaded, Problem } from '../../parts/loaded.tsx';
import { usePerson } from '../../session.tsx';
import { useLoad } from '../../use-data.ts';
import { KeyButton } from './keys.tsx';
import type { Reviewing } from './reviewing.ts';

/** Items whose verdict this page has shown. One drawn ahead of time may be among them, and is no longer blind. */
const revealed = new Set<string>();
const DRAWS = 5;
const keyOf = ({ grader, request_id }: BlindItem): string => `${grader} ${request_id}`;

async function draw(): Promise<BlindItem | null> {
  for (let tries = 0; tries < DRAWS; tries++) {
    const { item } = await get<{ item: BlindItem | null }>('blind');
    if (item && !revealed.has(keyOf(item))) return item;
  }
  return null;
}

function Review({ item, isLocked, refusal, decide }: Reviewing & { item: BlindItem }): JSX.Element {
  const { request_id, grader, question, rule, interaction } = item;
  const { by } = usePerson();
  const save = (label: string | null): Promise<Verdict> => send('blind', { by, request_id, grader, label });
  const answer = (label: 'pass' | 'fail'): void =>
    decide(async () => {
      const { outcome, reason } = await save(label);
      revealed.add(keyOf(item));
      return {
        summary: `You said ${label}, and ${grader} ${outcome === label ? 'agrees' : `said ${outcome}`}. ${reason}`,
        undo: () => save(null).then(() => `Your label on ${request_id} was taken back.`),
      };
    });
  const [passes, fails] = question.passes === 'no' ? ['No', 'Yes'] : ['Yes', 'No'];
  return (
    <>
      <div class="stack tight">
        <h2 class="row subject">
          <Badge tone="accent">Blind label</Badge> {question.text}
        </h2>
        <p class="muted">A random record. What {grader} said is hidden until you answer.</p>
      </div>
      <div class="decisions">
        <KeyButton keys={['P']} label={`${passes}: pass`} disabled={isLocked} act={() => answer('pass')} />
        <KeyButton keys={['F']} label={`${fails}: fail`} disabled={isLocked} act={() => answer('fail')} />
      </div>
      <Problem text={refusal} />
      <div class="columns">
        <Card title="Conversation">
          <Conversation interaction={interaction} quotes={[]} />
        </Card>
        <Card title={rule ? 'The rule' : 'Why label blindly?'}>
          {!rule ? (
            <p class="muted">Candidates show only what the judge failed. Random records also show what it misses.</p>
          ) : (
            <Facts
              rows={Object.entries(rule).map(([key, value]) => [
                key,
                typeof value === 'string' ? value : JSON.stringify(value),
              ])}
            />
          )}
        </Card>
      </div>
    </>
  );
}

export function BlindReview(reviewing: Reviewing): JSX.Element {
  return (
    <Loaded data={useLoad('blind', draw)}>
      {(item) =>
        item ? (
          <Review item={item} {...reviewing} />
        ) : (
          <Empty title="No record is left to label">
            Confirmed failures and random records come here as traffic is graded.
          </Empty>
        )
      }
    </Loaded>
  );
}
