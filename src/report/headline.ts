import { plural } from '../domain/format.ts';
import { sliceName } from '../domain/labels.ts';
import type { SeriesState } from '../domain/series.ts';
import type { Status } from './status.ts';

export interface Headline {
  answer: 'worse' | 'no_worse' | 'unknown';
  text: string;
}

const BLIND: Partial<Record<SeriesState, string>> = {
  erroring: 'cannot grade',
  stale_baseline: 'changed since the approval',
  no_baseline: 'not in the baseline',
  insufficient_data: 'too few votes',
};

const unknown = (why: string): Headline => ({ answer: 'unknown', text: `cannot tell yet. ${why}` });

/** Is the agent worse than the approved release? The answer is "no" only if every grader was able to say so. */
export function headlineOf({ counts, baseline, series, alerts, judges, notices }: Status): Headline {
  const open = alerts.filter(({ state }) => state === 'open');
  const moved = judges.filter(({ moves }) => moves.length > 0).map(({ grader }) => grader);
  if (open.length > 0 && open.every(({ cause }) => cause === 'judge')) {
    return unknown(`The judge has changed, which explains ${plural(open.length, 'open alert')}.`);
  }
  if (open.length > 0) {
    const standard = open.some(({ test }) => test === 'drift') ? 'worse than the approved release' : 'under its floor';
    const graders = [...new Set(open.map(({ grader }) => grader))].join(', ');
    return { answer: 'worse', text: `${standard}, with ${plural(open.length, 'open alert')} on ${graders}.` };
  }
  if (counts.received === 0) return unknown('No record has arrived: run `serve` and send some, or `replay` a file.');
  if (counts.graded + counts.pending === 0)
    return unknown('No record has been sampled: see the counts, or raise sample.rate.');
  if (!baseline) return unknown('There is no baseline: approve a good range with `baseline approve`.');
  const restart = notices.find(({ kind }) => kind === 'restart_needed');
  if (restart) return unknown(restart.message);
  const blind = series.filter(({ slice, state }) => sliceName(slice) === 'all' && state !== 'ok');
  if (blind.length > 0)
    return unknown(`${[...new Set(blind.map(({ grader, state }) => `${grader}: ${BLIND[state]}`))].join('; ')}.`);
  if (moved.length > 0) return unknown(`The judge has moved on ${moved.join(', ')}.`);
  return { answer: 'no_worse', text: 'no drop from the approved release has been found.' };
}
