import type { JSX } from 'preact';
import type { previewBaseline } from '../../../baseline/describe.ts';
import type { BaselineSummary } from '../../../domain/baseline.ts';
import { send } from '../../api.ts';
import { Card } from '../../parts/card.tsx';
import { Field, Form } from '../../parts/form.tsx';
import { Loaded } from '../../parts/loaded.tsx';
import { Remarks } from '../../parts/message.tsx';
import { SignedForm } from '../../parts/signed-form.tsx';
import { go, goAfter, href, type Query, withQuery } from '../../route.ts';
import { useData } from '../../use-data.ts';
import { RangeFigures, rangeText } from './range.tsx';

type Preview = ReturnType<typeof previewBaseline>;

const excludedIn = ({ excluded }: Preview): string[] => excluded.map((gap) => `${gap.from}..${gap.to}`);

function gapText(gap: string): string {
  const [from = '', to = ''] = gap.split('..');
  return rangeText({ from, to });
}

/** What is approved is the range that was shown, even if it was asked for as `14d` to `now`. */
async function approve(preview: Preview, { force, ...signed }: Record<string, string>): Promise<void> {
  const [{ from, to }, exclude] = [preview, excludedIn(preview)];
  const approved = send<BaselineSummary>('baselines', { ...signed, from, to, exclude, force: force !== undefined });
  await goAfter(approved.then(({ id }) => href(`baselines/${id}`)));
}

function Previewed({ query }: { query: Query }): JSX.Element {
  return (
    <Loaded data={useData<Preview>(withQuery('baselines/preview', query))}>
      {(preview) => (
        <>
          <RangeFigures report={preview} />
          {preview.obstacles.length > 0 && (
            <div class="callout unsure stack tight">
              <b>This range may not be a good release</b>
              <Remarks texts={preview.obstacles} />
              {preview.exclude.length > 0 && (
                <a href={href('baselines', { ...query, exclude: [...excludedIn(preview), ...preview.exclude] })}>
                  Leave out {preview.exclude.map(gapText).join(', ')}
                </a>
              )}
            </div>
          )}
          <SignedForm needs="approve" verb="Approve this baseline" act={(values) => approve(preview, values)}>
            {preview.obstacles.length > 0 && (
              <label class="check">
                <input type="checkbox" name="force" /> Approve it as it is
              </label>
            )}
          </SignedForm>
        </>
      )}
    </Loaded>
  );
}

export function Proposal({ params }: { params: URLSearchParams }): JSX.Element {
  const [from, to, exclude] = [params.get('from'), params.get('to'), params.getAll('exclude')];
  return (
    <Card title="Approve a new baseline" note="A time is a date, an ISO time, now, or how long ago">
      <Form
        key={String(params)}
        class="fields"
        onSubmit={(typed) => go(href('baselines', { ...typed, exclude: typed.exclude?.split(/\s*,\s*/) }))}
      >
        <Field label="From">
          <input name="from" defaultValue={from ?? '14d'} required />
        </Field>
        <Field label="To">
          <input name="to" defaultValue={to ?? 'now'} required />
        </Field>
        <Field label="Leave out" wide>
          <input name="exclude" defaultValue={exclude.join(', ')} placeholder="5d..4d, 2d..1d" />
        </Field>
        <button type="submit">Preview</button>
      </Form>
      {from && to && <Previewed query={{ from, to, exclude }} />}
    </Card>
  );
}
