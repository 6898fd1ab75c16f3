import type { Measurement } from '../domain/baseline.ts';
import { type Attribution, type Baseline, includedRanges } from '../domain/baseline.ts';
import { NotFound, Refusal, UsageError } from '../domain/errors.ts';
import { CLOCK_SKEW, isoOfMinute, minuteOf } from '../domain/time.ts';
import type { Outcome } from '../domain/verdict.ts';
import { sum } from '../drift/tally.ts';
import type { Grader } from '../graders/grader.ts';
import { audit, requireAttribution } from '../monitor/audit.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { settle } from '../pipeline/stages.ts';
import { frozenFor } from '../pipeline/watch/plans.ts';
import { judgeReport } from '../report/judge.ts';
import { instrumentOf } from '../store/instruments.ts';
import { type BaselineRange, freeze } from './freeze.ts';
import { BaselineRefusal, obstaclesTo } from './obstacles.ts';
import { refile } from './refile.ts';
import type { Unanswered } from './remeasure.ts';
import { backlogOf, type Progress, remeasure, whyUnmeasured } from './remeasure.ts';
import { carryOverBaseline, countOldErrors } from './upgrade.ts';

/** Makes a baseline the standard, and has the watch begin again at its end. Call it within a transaction. */
export function putInForce(monitor: Monitor, baseline: Baseline, act: string, attribution: Attribution): void {
  const { store, clock } = monitor;
  const extent = store.interactions.extent(clock());
  store.baselines.setActive(baseline.id);
  store.cells.reserve(baseline.measures.flatMap(({ reference }) => reference.cells.map(({ labels }) => labels)));
  store.alerts.supersedeAll((extent?.to ?? 1) - 1);
  store.measures.restart();

  for (const { cutoff, ...instrument } of baseline.measures) {
    if (cutoff) store.measures.addCutoff(store.instruments.idOf(instrumentOf(instrument)), cutoff, baseline.from);
  }
  store.ledger.raise('watch_epoch');
  audit(monitor, act, `baseline ${baseline.id}`, attribution);
}

export interface Proposal extends BaselineRange, Attribution {
  force?: boolean;
}

/** Refuses a range with nothing in it, and ends one that reaches into the future now, or nothing would be watched. */
export function usableRange({ store, clock }: Monitor, period: BaselineRange): BaselineRange {
  if (period.from >= period.to)
    throw new UsageError('the range is empty. Give a time at least a minute before its end.', 'from');
  if (period.excluded.some(({ from, to }) => to <= period.from || from >= period.to)) {
    throw new UsageError(
      "a range lies wholly outside the baseline's, and would leave nothing out. Check its dates.",
      'exclude',
    );
  }
  const extent = store.interactions.extent(clock());
  const isLive = (extent?.to ?? 0) <= minuteOf(clock() + CLOCK_SKEW) + 1;
  const to = isLive ? Math.min(period.to, minuteOf(clock()) + 1) : period.to;
  const usable = { from: period.from, to, excluded: period.excluded };
  if (includedRanges(usable).every((range) => store.interactions.census(range).length === 0)) {
    const stored = extent && `Stored records run from ${isoOfMinute(extent.from)} to ${isoOfMinute(extent.to)}.`;
    throw new Refusal(
      `No sampled record lies in the range. ${stored ?? 'Send traffic first, with `serve` or `replay`.'}`,
    );
  }
  return usable;
}

/**
 * Has today's instruments measure a range, under today's slice keys. Code graders also catch up on what came after it,
 * so that an edit hides no regression. The judge does not, since each of its verdicts is paid for.
 */
async function bringUpToDate(
  monitor: Monitor,
  period: BaselineRange,
  redo: (grader: Grader) => Outcome[],
  onProgress?: Progress,
): Promise<Unanswered> {
  const { store, graders } = monitor;
  await countOldErrors(monitor);
  await refile(monitor, period.from);
  const unanswered = await remeasure(monitor, backlogOf(store, graders, includedRanges(period), redo), onProgress);
  const catchingUp = graders.filter((grader) => grader.kind === 'code' || redo(grader).includes('pass'));
  const since = { from: period.to, to: Number.MAX_SAFE_INTEGER };
  await remeasure(monitor, backlogOf(store, catchingUp, [since], redo), onProgress);
  return unanswered;
}

async function establish(
  monitor: Monitor,
  act: string,
  proposal: Proposal,
  measurement: Measurement,
): Promise<Baseline> {
  const { store, clock, masker } = monitor;
  const { from, to, excluded, by } = proposal;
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
  requireAttribution(proposal);
  const period = usableRange(monitor, proposal);
  const requireNoObstacle = (): void => {
    const objections = proposal.force ? undefined : obstaclesTo(monitor, period);
    if (objections?.obstacles.length) throw new BaselineRefusal(objections);
  };
  // Before any judge call is paid for, and again since a changed grader may find an incident that no other did.
  requireNoObstacle();
  await bringUpToDate(monitor, period, () => [], onProgress);
  requireNoObstacle();
  return establish(monitor, 'approve', { ...proposal, ...period }, freeze(monitor, period));
}

const votesOf = ({ measures }: Measurement, { name }: Grader): number =>
  sum(measures.flatMap(({ grader, reference }) => (grader === name ? reference.cells : []))).n;

/** Stores the active baseline's own records, as today's graders see them, as a new baseline. The old one is kept. */
export async function regradeBaseline(
  monitor: Monitor,
  attribution: Attribution,
  onProgress?: Progress,
): Promise<Baseline> {
  requireAttribution(attribution);
  const old = baselineNamed(monitor);
  const period = { from: old.from, to: old.to, excluded: old.excluded };
  // A judge that has moved is another instrument under the same fingerprint, so none of its verdicts can stand.
  const moved = monitor.graders.filter((grader) => judgeReport(monitor, grader)?.moves.length);
  const redo = (grader: Grader): Outcome[] => (moved.includes(grader) ? ['pass', 'fail', 'error'] : ['error']);
  const unanswered = await bringUpToDate(monitor, period, redo, onProgress);

  const measurement = freeze(monitor, period);
  const problems = monitor.graders.flatMap((grader) => {
    const isNew = moved.includes(grader) || !frozenFor(old, grader);
    const problem = isNew ? whyUnmeasured(monitor, old, grader, unanswered) : undefined;
    if (problem || votesOf(measurement, grader) > 0 || votesOf(old, grader) === 0) return problem ?? [];
    return `${grader.name} now passes or fails none of the baseline's records. See why with \`explain\`, or approve a newer range.`;
  });
  if (problems.length > 0)
    throw new Refusal([`Nothing was changed: baseline ${old.id} stays in force.`, ...problems].join('\n'));
  return establish(monitor, 'regrade', { ...period, ...attribution }, measurement);
}

export async function activateBaseline(monitor: Monitor, id: string, attribution: Attribution): Promise<Baseline> {
  requireAttribution(attribution);
  const baseline = baselineNamed(monitor, id);
  monitor.store.write(() => putInForce(monitor, baseline, 'baseline activate', attribution));
  await carryOverBaseline(monitor);
  await settle(monitor);
  return baselineNamed(monitor, id);
}

/** Without an id, the active one. */
export function baselineNamed({ store }: Monitor, id?: string): Baseline {
  const baseline = id === undefined ? store.baselines.active() : store.baselines.byId(id);
  if (baseline) return baseline;
  if (id !== undefined) throw new NotFound(`There is no baseline ${id}. See \`baseline list\`.`);
  throw new UsageError('No baseline has been approved yet. Approve a good range with `baseline approve`.');
}
