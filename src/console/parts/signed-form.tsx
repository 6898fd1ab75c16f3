import type { ComponentChildren, JSX } from 'preact';
import type { Role } from '../../config/schema.ts';
import { usePerson } from '../session.tsx';
import { useAction } from '../use-data.ts';
import { Field, Form } from './form.tsx';
import { Problem } from './loaded.tsx';

interface Props {
  needs: Role;
  verb: string;
  /** For an act whose reason is not recorded. */
  unexplained?: boolean;
  act(values: Record<string, string>): Promise<unknown>;
  children?: ComponentChildren;
}

/** An act that goes into the audit log under a name, with a reason. */
export function SignedForm({ needs, verb, unexplained, act, children }: Props): JSX.Element {
  const { by, needs_token, rename, lacks } = usePerson();
  const { run, error, isBusy } = useAction();
  const submit = (values: Record<string, string>): void => {
    if (values.by) rename(values.by);
    run(() => act({ by, ...values }));
  };
  return (
    <Form class="stack tight" onSubmit={submit}>
      <fieldset class="fields" disabled={isBusy || lacks(needs) !== undefined}>
        {!needs_token && !by && (
          <Field label="Your name">
            <input name="by" required maxLength={200} autocomplete="name" />
          </Field>
        )}
        {!unexplained && (
          <Field label="Reason" wide>
            <input name="reason" required maxLength={2000} autocomplete="off" />
          </Field>
        )}
        {children}
        <button type="submit" class="primary">
          {isBusy ? 'Working…' : verb}
        </button>
      </fieldset>
      {lacks(needs) && <p class="muted small">{lacks(needs)}</p>}
      <Problem text={error} />
    </Form>
  );
}
