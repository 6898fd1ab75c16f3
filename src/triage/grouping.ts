import type { Labels } from '../domain/labels.ts';
import type { Verdict } from '../domain/verdict.ts';

/** What makes two confirmed failures the same piece of work. */
export interface Group {
  grader: string;
  fault: string;
  slice: Labels;
}

/**
 * Only the first watched key splits a fault. A refund and a transfer each deserve a case, while one bug seen in
 * every language and channel should not fill the queue.
 */
export function groupOf(verdict: Verdict, labels: Labels, sliceKeys: readonly string[]): Group {
  const [key] = sliceKeys;
  const value = key === undefined ? undefined : labels[key];
  return {
    grader: verdict.grader,
    fault: verdict.fault ?? verdict.reason.replace(/"[^"]*"|\d+([.,]\d+)*/g, '…'),
    slice: key === undefined || value === undefined ? {} : { [key]: value },
  };
}
