import type { JSX, RefObject } from 'preact';
import type { GoldenCase } from '../../../domain/golden-case.ts';
import type { Edits } from '../../../triage/decide.ts';
import { Field } from '../../parts/form.tsx';

/** Only what the person changed, so that the rest of the draft reaches the case exactly as it was. */
export function editsOf(editor: HTMLElement | null): Edits {
  const edits: Edits = {};
  for (const field of editor?.querySelectorAll<HTMLInputElement | HTMLTextAreaElement>('input, textarea') ?? []) {
    const { name, value, defaultValue } = field;
    const lines = value.split('\n').flatMap((line) => line.trim() || []);
    if (name === 'risk' && 'checked' in field) edits.risk = field.checked ? 'critical' : 'normal';
    if (value === defaultValue) continue;
    if (name === 'id' || name === 'reference') edits[name] = value.trim() || null;
    if (name === 'forbidden') edits.forbidden = lines;
    if (name === 'expect') edits.expect = lines;
  }
  return edits;
}

interface Props {
  draft: GoldenCase;
  editor: RefObject<HTMLFieldSetElement | null>;
  disabled: boolean;
}

export function CaseEditor({ draft, editor, disabled }: Props): JSX.Element {
  const expectations = Object.entries(draft.expect).map(([path, value]) => `${path} = ${JSON.stringify(value)}`);
  return (
    <fieldset ref={editor} class="stack tight" disabled={disabled}>
      <Field label="Forbidden phrases" hint="One a line.">
        <textarea name="forbidden" rows={2} defaultValue={draft.forbidden.join('\n')} />
      </Field>
      <Field label="Expectations" hint={'One a line, as a path and a value: action = "refund"'}>
        <textarea name="expect" rows={2} defaultValue={expectations.join('\n')} spellcheck={false} />
      </Field>
      <Field label="Reference" hint="What the agent should have said. The judge reads it.">
        <textarea name="reference" rows={3} defaultValue={draft.reference ?? ''} />
      </Field>
      <Field label="Case name">
        <input name="id" defaultValue={draft.id} spellcheck={false} />
      </Field>
      <label class="check">
        <input name="risk" type="checkbox" defaultChecked={draft.risk === 'critical'} /> Critical
      </label>
    </fieldset>
  );
}
