import type { Delivery } from '../domain/delivery.ts';
import type { Interaction } from '../domain/interaction.ts';
import { isObject, parseIfJson } from '../domain/json.ts';
import type { Masked } from '../domain/masked.ts';
import type { Outcome } from '../domain/verdict.ts';
import type { Toolkit } from '../monitor/toolkit.ts';
import { type Invalid, orInvalid, refuse } from '../record/invalid.ts';
import { readId } from '../record/values.ts';

export type Label = 'pass' | 'fail';

/** One line of a labels file. */
export type LabelRow = { place: string; id?: string; grader?: string; human: Label } & (
  | { kind: 'pairs'; judge: Outcome }
  | { kind: 'stored'; id: string }
  | { kind: 'records'; interaction: Masked<Interaction> }
);

const LABELS = new Map<string, Label>([
  ...['pass', 'passed', 'yes', 'y', 'true', '1', 'да', 'истина'].map((word) => [word, 'pass'] as const),
  ...['fail', 'failed', 'no', 'n', 'false', '0', 'нет', 'ложь'].map((word) => [word, 'fail'] as const),
]);

function wordOf(value: unknown): string {
  const text = typeof value === 'string' ? value : JSON.stringify(value ?? undefined);
  // A column of 1 and 0 with a gap in it is saved as 1.0 and 0.0 by pandas.
  return (text ?? '')
    .trim()
    .toLowerCase()
    .replace(/^([01])[.,]0+$/, '$1');
}

function labelOf(word: string, column: string): Label {
  return (
    LABELS.get(word) ??
    refuse('bad_field', `${column} is not a label; write pass or fail, yes or no, 1 or 0, да or нет`)
  );
}

/** Named without regard to case, spaces, hyphens and underscores. */
function columnsOf(delivery: Delivery): Map<string, unknown> {
  if ('problem' in delivery) refuse('unreadable', delivery.problem);
  const row =
    'row' in delivery
      ? delivery.row
      : 'text' in delivery
        ? parseIfJson(delivery.text)
        : 'value' in delivery && delivery.value;
  if (!isObject(row)) refuse('bad_json', 'not a JSON object; write one object a line');
  return new Map(Object.entries(row).map(([name, value]) => [name.toLowerCase().replace(/[\s_-]+/g, ''), value]));
}

/** The reader gives undefined for a row that nobody has labelled yet. */
export function createRowReader({ reader, clock }: Toolkit): (delivery: Delivery) => LabelRow | Invalid | undefined {
  function rowOf(delivery: Delivery): LabelRow | Invalid | undefined {
    const columns = columnsOf(delivery);
    if (!columns.has('human')) refuse('bad_field', "there is no `human`; give the person's label that name");
    const human = wordOf(columns.get('human'));
    if (human === '') return undefined;
    const idAt = (name: string): string | undefined => readId(columns.get(name.replace('_', '')), name)?.trim();
    const common = { place: delivery.place, grader: idAt('grader'), human: labelOf(human, 'human') };

    if (columns.has('judge')) {
      const word = wordOf(columns.get('judge')) || 'error';
      const judge = word === 'error' || word === 'skip' ? word : labelOf(word, 'judge');
      return { ...common, kind: 'pairs', id: idAt('item') ?? idAt('request_id'), judge };
    }
    const head = reader.head(delivery, clock());
    if ('invalid' in head) {
      const id = ['nothing_to_grade', 'bad_id'].includes(head.invalid) ? idAt('request_id') : undefined;
      return id === undefined ? head : { ...common, kind: 'stored', id };
    }
    const parsed = head.open();
    if ('invalid' in parsed) return parsed;
    if (parsed.ungradable) refuse('nothing_to_grade', `${parsed.ungradable}; leave this row out`);
    return {
      ...common,
      kind: 'records',
      id: head.requestId,
      interaction: parsed.mask().masked,
    };
  }

  return (delivery) => orInvalid(() => rowOf(delivery));
}
