import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { plural } from '../../../domain/format.ts';
import { Field, Form } from '../../parts/form.tsx';
import { Problem } from '../../parts/loaded.tsx';
import { usePerson } from '../../session.tsx';
import { useAction } from '../../use-data.ts';
import { BlindReview } from './blind.tsx';
import { CandidateReview } from './candidate.tsx';
import { KeyHelp } from './key-help.tsx';
import { KeyButton } from './keys.tsx';
import type { Reviewing } from './reviewing.ts';
import { BLIND, useQueue } from './use-queue.ts';

export function NamePrompt(): JSX.Element | null {
  const { by, rename, lacks } = usePerson();
  if (lacks('triage')) return <p class="callout plain">You can look, but not decide. {lacks('triage')}</p>;
  if (by) return null;
  return (
    <Form class="callout accent fields" onSubmit={({ name = '' }) => rename(name)}>
      <Field label="Your name, to sign your decisions" wide>
        <input name="name" required maxLength={200} autocomplete="name" ref={focusOnce} />
      </Field>
      <button type="submit" class="primary">
        Start
      </button>
    </Form>
  );
}

function focusOnce(input: HTMLInputElement | null): void {
  // A ref is set before its element is in the page.
  queueMicrotask(() => input?.focus());
}

export function ReviewQueue({ ids, asked }: { ids: string[]; asked: string | null }): JSX.Element {
  const { by, lacks } = usePerson();
  const queue = useQueue(ids, asked);
  const { current, position, left, reviewed, news } = queue;
  const { run, isBusy, error } = useAction();
  const item = `${current} ${queue.turn}`;
  // An error belongs to the item that was being decided, or else to the undo.
  const [tried, setTried] = useState<string>();
  const reviewing: Reviewing = {
    isLocked: isBusy || !by || lacks('triage') !== undefined,
    refusal: tried === item ? error : undefined,
    decide: (save) => {
      setTried(item);
      run(() => save().then(queue.finish));
    },
  };
  const undo = (): void => {
    setTried(undefined);
    run(queue.undo);
  };
  return (
    <>
      <div class="card progress">
        <span>
          {position && <b>{position} · </b>}
          {plural(left, 'candidate')} left · {reviewed} reviewed
        </span>
        <span class="news muted" role="status">
          {news}
        </span>
        <span class="row">
          <KeyButton keys={['U']} label="Undo" look="quiet" disabled={isBusy || reviewed === 0} act={undo} />
          <KeyButton keys={['K', 'Left']} label="Back" look="quiet" disabled={isBusy} act={() => queue.move(-1)} />
          <KeyButton keys={['J', 'Right']} label="Skip" look="quiet" disabled={isBusy} act={() => queue.move(1)} />
          <KeyHelp />
        </span>
      </div>
      <Problem text={tried === undefined ? error : undefined} />
      {current === BLIND ? (
        <BlindReview key={item} {...reviewing} />
      ) : (
        <CandidateReview key={item} id={current} {...reviewing} />
      )}
    </>
  );
}
