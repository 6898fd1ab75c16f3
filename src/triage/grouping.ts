import type { Group, WordHashes } from '../domain/candidate.ts';
import type { Labels } from '../domain/labels.ts';
import type { Verdict } from '../domain/verdict.ts';
import { likeness, wordHashesOf } from './likeness.ts';

const ALIKE = 0.5;
/** Past so many groups under one fault, a failure joins the nearest: a queue that long would not be read. */
const MAX_GROUPS = 10;

/**
 * Only the first watched key splits a fault. A refund and a transfer each deserve a case, while one bug seen in
 * every language and channel should not fill the queue.
 */
export function groupOf(verdict: Verdict, isJudged: boolean, labels: Labels, sliceKeys: readonly string[]): Group {
  const [key] = sliceKeys;
  const value = key === undefined ? undefined : labels[key];
  return {
    grader: verdict.grader,
    fault: verdict.fault ?? verdict.reason.replace(/"[^"]*"|\d+([.,]\d+)*/g, '…'),
    slice: key === undefined || value === undefined ? {} : { [key]: value },
    signature: isJudged ? [wordHashesOf(verdict.quote ?? ''), wordHashesOf(verdict.reason)] : [],
  };
}

/** The quote decides. A judge words its reasons alike, so a shared reason only helps a quote that is partly shared. */
function nearness([quote, reason]: WordHashes[], other: WordHashes[]): number {
  if (!quote || !reason) return 1;
  const quotes = likeness(quote, other[0] ?? []);
  return Math.max(quotes, 0.6 * quotes + 0.4 * likeness(reason, other[1] ?? []));
}

/** Of the groups with its grader, fault and slice, the one that a failure belongs to. */
export function closestGroup<Known extends Group>(known: Known[], { signature }: Group): Known | undefined {
  const [nearest] = known
    .map((group) => ({ group, near: nearness(signature, group.signature) }))
    .sort((a, b) => b.near - a.near);
  return nearest && (nearest.near >= ALIKE || known.length >= MAX_GROUPS) ? nearest.group : undefined;
}
