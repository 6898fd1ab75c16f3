import { UsageError } from '../domain/errors.ts';
import { parseLabel, versionKey } from '../domain/labels.ts';
import type { Clock } from '../domain/time.ts';
import { OUTCOMES } from '../domain/verdict.ts';
import type { Filter } from './interactions.ts';
import { minuteNamed } from './time-range.ts';

/** A filter as it is typed on a command line or in an address. */
export type FilterText = Partial<Record<'grader' | 'outcome' | 'from' | 'to' | 'conversation' | 'text', string>> & {
  slice?: string[];
};

export function readFilter(given: FilterText, clock: Clock): Filter {
  const outcome = OUTCOMES.find((each) => each === given.outcome);
  if (given.outcome && !outcome) throw new UsageError(`--outcome: use one of ${OUTCOMES.join(', ')}.`);
  const labels = (given.slice ?? []).map((text) => {
    const label = parseLabel(text);
    if (!label) throw new UsageError(`--slice: write key=value, such as intent=refund or ${versionKey('model')}=mid.`);
    return label;
  });
  const from = given.from ? minuteNamed(given.from, '--from', clock) : undefined;
  const to = given.to ? minuteNamed(given.to, '--to', clock) : undefined;
  if ((from ?? 0) >= (to ?? Infinity)) throw new UsageError('The range is empty: --from must be before --to.');
  return {
    grader: given.grader || undefined,
    outcome,
    labels: Object.fromEntries(labels),
    from,
    to,
    conversationId: given.conversation || undefined,
    text: given.text,
  };
}
