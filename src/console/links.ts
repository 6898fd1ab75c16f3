import type { Test } from '../domain/alert.ts';
import type { Labels } from '../domain/labels.ts';
import type { SeriesName } from '../report/timeline.ts';
import { href, type Query } from './route.ts';

export const pairsOf = (labels: Labels): string[] => Object.entries(labels).map((pair) => pair.join('='));

export const interactionHref = (request_id: string): string => href('interaction', { request_id });

/** The records that count against a series: a grader's failures or errors, or a number's values past its cutoff. */
export function lossesHref({ grader, quantile, slice, test }: SeriesName & { test?: Test }, more: Query = {}): string {
  if (test === 'errors') return href('slices', { ...more, grader, outcome: 'error', slice: pairsOf(slice) });
  return href('slices', { ...more, grader, quantile, outcome: quantile ? undefined : 'fail', slice: pairsOf(slice) });
}
