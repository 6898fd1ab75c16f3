import type { JSX } from 'preact';
import { OUTCOMES } from '../../../domain/verdict.ts';
import type { HeatMap } from '../../../report/heat-map.ts';
import { Field, Form } from '../../parts/form.tsx';
import { go, href } from '../../route.ts';
import type { FilterState } from './filter.ts';

interface ChoiceProps {
  label: string;
  value: string;
  options: readonly string[];
  onChoice(value: string): void;
}

function Choice({ label, value, options, onChoice }: ChoiceProps): JSX.Element {
  return (
    <Field label={label}>
      <select value={value} onChange={(event) => onChoice(event.currentTarget.value)}>
        {[...new Set(['', ...options, value])].map((option) => (
          <option key={option} value={option}>
            {option || 'Any'}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function FilterBar({ filter, map }: { filter: FilterState; map?: HeatMap }): JSX.Element {
  const changed = (change: Partial<FilterState>): string => href('slices', { ...filter, ...change });
  const { grader, quantile, outcome, slice, conversation } = filter;
  const pills: [string, Partial<FilterState>][] = slice.map((pair) => [
    pair,
    { slice: slice.filter((each) => each !== pair) },
  ]);
  if (quantile) pills.push([`past the baseline's ${quantile}`, { quantile: '' }]);
  if (conversation) pills.push([`conversation ${conversation}`, { conversation: '' }]);
  const narrow = (pair: string): void =>
    go(changed({ slice: [...slice.filter((each) => each.split('=')[0] !== pair.split('=')[0]), pair] }));
  return (
    <div class="card padded stack tight">
      <Form class="fields" onSubmit={(typed) => go(changed(typed))}>
        <Choice
          label="Grader"
          value={grader}
          options={map?.columns.map((column) => column.grader) ?? []}
          onChoice={(grader) => go(changed({ grader, quantile: '' }))}
        />
        <Choice label="Outcome" value={outcome} options={OUTCOMES} onChoice={(outcome) => go(changed({ outcome }))} />
        <Choice
          label="Add a slice or version"
          value=""
          options={Object.entries(map?.values ?? {}).flatMap(([key, values]) =>
            values.map((value) => `${key}=${value}`),
          )}
          onChoice={narrow}
        />
        <Field label="From">
          <input key={filter.from} name="from" defaultValue={filter.from} placeholder="7d, or a date" />
        </Field>
        <Field label="To">
          <input key={filter.to} name="to" defaultValue={filter.to} placeholder="now" />
        </Field>
        <Field label="Text" wide>
          <input
            key={filter.text}
            name="text"
            type="search"
            defaultValue={filter.text}
            placeholder="Words, or a request id"
          />
        </Field>
        <button type="submit">Search</button>
      </Form>
      {changed({}) !== href('slices') && (
        <div class="row small">
          {pills.map(([name, without]) => (
            <a key={name} class="chip" href={changed(without)} aria-label={`Remove ${name}`}>
              {name} ×
            </a>
          ))}
          <a href={href('slices')}>Clear all filters</a>
        </div>
      )}
    </div>
  );
}
