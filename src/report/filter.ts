import { UsageError } from '../domain/errors.ts';
import { parseLabel, versionKey } from '../domain/labels.ts';
import type { Quantile } from '../domain/series.ts';
import { OUTCOMES } from '../domain/verdict.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { graderNamed } from '../monitor/toolkit.ts';
import { frozenFor } from '../pipeline/watch/plans.ts';
import type { Filter } from './interactions.ts';
import { minuteNamed } from './time-range.ts';

/** A filter as it is typed on a command line or in an address. */
export type FilterText = Partial<Record<'grader' | 'outcome' | 'from' | 'to' | 'conversation' | 'text', string>> & {
  slice?: string[];
  /** With a numeric grader: the records whose value is past this quantile of the baseline. */
  quantile?: Quantile;
};

export function readFilter(given: FilterText, monitor: Monitor): Filter {
  const { store, clock } = monitor;
  const outcome = OUTCOMES.find((each) => each === given.outcome);
  if (given.outcome && !outcome) throw new UsageError(`use one of ${OUTCOMES.join(', ')}.`, 'outcome');
  const labels = (given.slice ?? []).map((text) => {
    const label = parseLabel(text);
    if (!label) throw new UsageError(`write key=value, such as intent=refund or ${versionKey('model')}=mid.`, 'slice');
    return label;
  });
  const from = given.from ? minuteNamed(given.from, 'from', clock) : undefined;
  const to = given.to ? minuteNamed(given.to, 'to', clock) : undefined;
  if ((from ?? 0) >= (to ?? Infinity)) throw new UsageError('the range is empty. Give a time before its end.', 'from');
  return {
    grader: given.grader || undefined,
    outcome,
    past:
      given.grader && given.quantile
        ? frozenFor(store.baselines.active(), graderNamed(monitor, given.grader), given.quantile)?.cutoff
        : undefined,
    labels: Object.fromEntries(labels),
    from,
    to,
    conversationId: given.conversation || undefined,
    text: given.text,
  };
}
