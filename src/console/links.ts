import type { Labels } from '../domain/labels.ts';
import type { SeriesName } from '../report/timeline.ts';
import { href, type Query } from './route.ts';

export const pairsOf = (labels: Labels): string[] => Object.entries(labels).map((pair) => pair.join('='));

export const interactionHref = (request_id: string): string => href('interaction', { request_id });

/** The records that count against a series: a grader's failures, or a number's values past its cutoff. */
export function lossesHref({ grader, quantile, slice }: SeriesName, more: Query = {}): string {
  return href('slices', { ...more, grader, quantile, outcome: quantile ? undefined : 'fail', slice: pairsOf(slice) });
}
