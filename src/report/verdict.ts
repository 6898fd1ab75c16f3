import type { Test } from '../domain/alert.ts';
import { percent, plural } from '../domain/format.ts';
import { sliceName } from '../domain/labels.ts';
import { DAY, HOUR, MINUTES_PER_DAY, minuteOf } from '../domain/time.ts';
import { recentIntake } from '../monitor/intake.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { isMoreThanAFew, NO_BASELINE, UNCOMPARED } from './doubts.ts';
import type { Status } from './status.ts';

export const VERDICTS = ['ok', 'worse', 'cannot_tell'] as const;

/** Is the agent worse than the approved release? */
export interface OverallVerdict {
  verdict: (typeof VERDICTS)[number];
  /** Sentences, each with its remedy, the gravest first. Empty for `ok`. */
  reasons: string[];
}

type Findings = Pick<Status, 'counts' | 'baseline' | 'series' | 'alerts' | 'notices'>;

const FAULTS: Record<Test, (graders: string) => string> = {
  drift: (graders) => `${graders}: worse than the approved release`,
  floor: (graders) => `${graders}: under the floor`,
  errors: (graders) => `${graders}: more records cannot be graded than before`,
};

function* pages({ alerts }: Findings): Generator<string> {
  for (const [test, fault] of Object.entries(FAULTS)) {
    const open = alerts.filter((alert) => alert.state === 'open' && alert.test === test);
    const [broadest] = open.toSorted((a, b) => Object.keys(a.slice).length - Object.keys(b.slice).length);
    if (!broadest) continue;
    const remarks = [
      broadest.new_traffic && ' The failures are in new traffic, with labels that the baseline lacks.',
      open.every(({ cause }) => cause === 'judge') && ' The judge has changed, by enough to explain this.',
    ];
    const graders = [...new Set(open.map(({ grader }) => grader))].join(', ');
    yield `${fault(graders)}, with ${plural(open.length, 'open alert')}.${remarks.filter(Boolean).join('')} See \`alerts show ${broadest.id}\`.`;
  }
}

function* criticalFailures({ store, clock }: Monitor): Generator<string> {
  // In a replayed file, the last day is the file's own.
  const lastDay = Math.min(store.interactions.extent(clock())?.to ?? 0, minuteOf(clock())) - MINUTES_PER_DAY;
  const untriaged = store.candidates.untriaged(clock() - DAY, lastDay);
  const graders = [...new Set(untriaged.flatMap(({ state, grader }) => (state === 'open' ? grader : [])))];
  if (graders.length > 0)
    yield `${graders.join(', ')}: a critical failure in the last day awaits triage. See \`cases list\`.`;
  for (const { id, grader } of untriaged.filter(({ state }) => state === 'rejected'))
    yield `${grader}: a critical failure has come since candidate ${id} was rejected. Look with \`cases show ${id}\`, then \`cases undo ${id}\` and decide again.`;
  for (const { id, grader } of untriaged.filter(({ state }) => state === 'accepted'))
    yield `${grader}: a critical failure has come since candidate ${id} was accepted, so the fault goes on. Ship its fix: see \`cases show ${id}\`.`;
}

/** Whether deliveries are lost before any grader sees them. */
function* lostDeliveries({ store, clock }: Monitor): Generator<string> {
  const { sampled, invalid, reusedIds, sinceLoss, due, taken } = recentIntake(store);
  if (sinceLoss < 3 / UNCOMPARED && isMoreThanAFew((invalid + reusedIds) / sampled, sampled)) {
    const [latest] = store.ledger.latestRejections(1);
    const cause = latest ? ` The latest: ${latest.place}: ${latest.error}.` : ' See the log.';
    yield invalid >= reusedIds
      ? `${percent(invalid / sampled)} of the latest records are invalid, and are not graded.${cause}`
      : `${percent(reusedIds / sampled)} of the latest records have the request id of an earlier, different one, and are dropped as duplicates. Give each request an id of its own.`;
  }
  if (due - taken > 4 * Math.sqrt(due))
    yield `Only ${percent(taken / due)} as many records are sampled as the rate should give, so many must share a request id. Give each request an id of its own.`;
  if ((store.ledger.fact('too_large_at') ?? -Infinity) > clock() - HOUR)
    yield 'A request was refused as too large in the last hour, and senders do not try those again. Send smaller batches, or raise limits.body.';
}

function* doubts(monitor: Monitor, { counts, baseline, series, alerts, notices }: Findings): Generator<string> {
  yield* lostDeliveries(monitor);
  if (counts.received === 0) yield 'No record has arrived: run `serve` and send some, or `replay` a file.';
  else if (counts.graded + counts.pending === 0)
    yield 'No record has been sampled: see the counts, or raise sample.rate.';
  else if (!baseline) yield NO_BASELINE;
  for (const { kind, message } of notices) if (kind === 'restart_needed' || kind === 'judge_moved') yield message;
  const open = alerts.filter((alert) => alert.state === 'open' && sliceName(alert.slice) === 'all');
  // One cause, such as a silence, gives every grader the same sentence.
  const alike = new Map<string, Set<string>>();
  for (const { grader, quantile, slice, reason } of series) {
    const isPaged = open.some((alert) => alert.grader === grader && alert.quantile === quantile);
    if (sliceName(slice) !== 'all' || !reason || isPaged || reason === NO_BASELINE) continue;
    const rest = reason.startsWith(`${grader}: `) ? reason.slice(grader.length) : undefined;
    if (rest === undefined) yield reason;
    else alike.set(rest, (alike.get(rest) ?? new Set<string>()).add(grader));
  }
  for (const [rest, graders] of alike) yield [...graders].join(', ') + rest;
}

/** The one function behind the terminal, the console and the metrics. `ok` is earned: it needs every grader's own `ok`. */
export function verdictOf(monitor: Monitor, findings: Findings): OverallVerdict {
  const worse = [...pages(findings), ...criticalFailures(monitor)];
  const reasons = [...new Set([...worse, ...doubts(monitor, findings)])];
  if (worse.length > 0) return { verdict: 'worse', reasons };
  const isEarned =
    reasons.length === 0 && findings.series.every(({ slice, state }) => sliceName(slice) !== 'all' || state === 'ok');
  return { verdict: isEarned ? 'ok' : 'cannot_tell', reasons };
}
