import { type Baseline, includedRanges, type Signature } from '../domain/baseline.ts';
import { NotFound, Refusal, UsageError } from '../domain/errors.ts';
import { isoOfMinute, minuteOf } from '../domain/time.ts';
import type { Outcome } from '../domain/verdict.ts';
import type { Grader } from '../graders/grader.ts';
import type { Monitor } from '../pipeline/monitor.ts';
import { settle } from '../pipeline/settle.ts';
import { requireSignature } from '../pipeline/sign.ts';
import { CLOCK_SKEW } from '../pipeline/store-screened.ts';
import { judgeReport } from '../report/judge.ts';
import { putInForce } from './activate.ts';
import { freeze, type Span } from './freeze.ts';
import { BaselineRefusal, obstaclesTo } from './obstacles.ts';
import { backlogOf, type Progress, remeasure } from './remeasure.ts';

export interface Proposal extends Span, Signature {
  force?: boolean;
}

/** Refuses a span with nothing in it, and ends one that reaches into the future now, or nothing would be watched. */
export function usableSpan({ store, clock }: Monitor, span: Span): Span {
  if (span.from >= span.to)
    throw new UsageError('the range is empty. Give a time at least a minute before its end.', 'from');
  if (span.excluded.some(({ from, to }) => to <= span.from || from >= span.to)) {
    throw new UsageError(
      "a range lies wholly outside the baseline's, and would leave nothing out. Check its dates.",
      'exclude',
    );
  }
  const extent = store.interactions.extent();
  const isLive = (extent?.to ?? 0) <= minuteOf(clock() + CLOCK_SKEW) + 1;
  const to = isLive ? Math.min(span.to, minuteOf(clock()) + 1) : span.to;
  const usable = { from: span.from, to, excluded: span.excluded };
  if (includedRanges(usable).every((range) => store.interactions.census(range).length === 0)) {
    const stored = extent && `Stored records run from ${isoOfMinute(extent.from)} to ${isoOfMinute(extent.to)}.`;
    throw new Refusal(
      `No sampled record lies in the range. ${stored ?? 'Send traffic first, with `serve` or `replay`.'}`,
    );
  }
  return usable;
}

/**
 * Measures a span with today's instruments and puts it in force. Code graders also catch up on what came after it,
 * so that an edit hides no regression. The judge does not, since each of its verdicts is paid for.
 */
async function establish(
  monitor: Monitor,
  act: 'approve' | 'regrade',
  proposal: Proposal,
  onProgress?: Progress,
): Promise<Baseline> {
  const { store, graders, clock, masker } = monitor;
  const { from, to, excluded, by } = proposal;
  const since = { from: to, to: Number.MAX_SAFE_INTEGER };
  // A judge that has moved is another instrument under the same fingerprint, so none of its verdicts can stand.
  const moved = act === 'regrade' ? graders.filter((grader) => judgeReport(monitor, grader)?.moves.length) : [];
  const redo = (grader: Grader): Outcome[] =>
    moved.includes(grader) ? ['pass', 'fail', 'error'] : act === 'regrade' ? ['error'] : [];
  const catchingUp = graders.filter((grader) => grader.kind === 'code' || moved.includes(grader));
  const backlog = new Map([
    ...backlogOf(monitor, graders, includedRanges(proposal), redo),
    ...backlogOf(monitor, catchingUp, [since], redo),
  ]);
  await remeasure(monitor, backlog, onProgress);

  const measurement = freeze(monitor, proposal);
  if (measurement.measures.every(({ reference }) => reference.cells.length === 0)) {
    throw new Refusal(
      'No grader passed or failed any record in the range, so nothing could be compared. See `status`.',
    );
  }
  const baseline = store.write(() => {
    const approval = { from, to, excluded, by, reason: masker.text(proposal.reason), at: clock() };
    const stored = store.baselines.insert(approval, measurement);
    putInForce(monitor, stored, `baseline ${act}${proposal.force ? ' --force' : ''}`, proposal);
    return { ...stored, active: true };
  });
  await settle(monitor);
  return baseline;
}

export async function approveBaseline(monitor: Monitor, proposal: Proposal, onProgress?: Progress): Promise<Baseline> {
  requireSignature(proposal);
  const span = usableSpan(monitor, proposal);
  const objections = obstaclesTo(monitor, span);
  if (objections.obstacles.length > 0 && !proposal.force) throw new BaselineRefusal(objections);
  return establish(monitor, 'approve', { ...proposal, ...span }, onProgress);
}

/** Stores the active baseline's own records, as today's graders see them, as a new baseline. The old one is kept. */
export async function regradeBaseline(
  monitor: Monitor,
  signature: Signature,
  onProgress?: Progress,
): Promise<Baseline> {
  requireSignature(signature);
  const { from, to, excluded } = baselineNamed(monitor);
  return establish(monitor, 'regrade', { from, to, excluded, ...signature }, onProgress);
}

export async function activateBaseline(monitor: Monitor, id: string, signature: Signature): Promise<Baseline> {
  requireSignature(signature);
  const baseline = baselineNamed(monitor, id);
  monitor.store.write(() => putInForce(monitor, baseline, 'baseline activate', signature));
  await settle(monitor);
  return { ...baseline, active: true };
}

/** Without an id, the active one. */
export function baselineNamed({ store }: Monitor, id?: string): Baseline {
  const baseline = id === undefined ? store.baselines.active() : store.baselines.byId(id);
  if (baseline) return baseline;
  if (id !== undefined) throw new NotFound(`There is no baseline ${id}. See \`baseline list\`.`);
  throw new UsageError('No baseline has been approved yet. Approve a good range with `baseline approve`.');
}
