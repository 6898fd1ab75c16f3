import pLimit from 'p-limit';
import { createYield } from '../domain/async.ts';
import type { Baseline, Range } from '../domain/baseline.ts';
import { includedRanges, ownedShare } from '../domain/baseline.ts';
import { formatNumber, plural } from '../domain/format.ts';
import { baseRates, graderRate } from '../domain/sample-rates.ts';
import type { Outcome } from '../domain/verdict.ts';
import type { Grader } from '../graders/grader.ts';
import { gradeAndBook } from '../monitor/judge-usage.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { VerdictWriter } from '../pipeline/grade/verdict-writer.ts';
import { cellRates } from '../pipeline/watch/plans.ts';
import type { Store } from '../store/store.ts';

/** The graders that have yet to measure each stored record, by its id. */
export type Backlog = Map<number, Grader[]>;
export type Progress = (done: number, total: number) => void;

/** By grader: how many records got only a transient error, and the last such. */
export type Unanswered = Map<string, { records: number; reason: string }>;

const BATCH = 200;

/** The kept records that were graded under other settings, or before a grader was added. */
export function backlogOf(
  store: Store,
  graders: Grader[],
  ranges: Range[],
  redo: (grader: Grader) => Outcome[] = () => [],
): Backlog {
  const backlog: Backlog = new Map();
  for (const grader of graders) {
    const instrumentId = store.instruments.find(grader);
    for (const id of ranges.flatMap((range) => store.verdicts.unmeasured(instrumentId, range, redo(grader)))) {
      backlog.getOrInsert(id, []).push(grader);
    }
  }
  return backlog;
}

/**
 * Grades stored records with today's instruments. Their votes count; their failures raise no candidate and no
 * critical alert, since nothing new has happened. It uses no job, as a running `serve` may hold an older config.
 */
export async function remeasure(
  monitor: Monitor,
  backlog: Backlog,
  onProgress?: Progress,
  stop?: AbortSignal,
): Promise<Unanswered> {
  const { store, runner, config, masker } = monitor;
  const baseRateOf = baseRates(config.sample);
  const limit = pLimit(runner.judge?.concurrency ?? 1);
  const yieldIfDue = createYield();
  const work = [...backlog];
  const unanswered: Unanswered = new Map();

  const measure = async ([id, graders]: [number, Grader[]]) => {
    await yieldIfDue();
    stop?.throwIfAborted();
    const stored = store.interactions.byId(id);
    if (!stored?.interaction) return [];
    const record = { ...stored, baseRate: baseRateOf(stored.interaction.slices) };
    const takers = graders.filter(({ settings }) => record.position < graderRate(record.baseRate, settings));
    // Live records are masked by today's rules, and so the baseline's must be.
    const { masked } = masker.interaction(stored.interaction, {});
    return [{ record, ...(await gradeAndBook(monitor, masked, takers, { minute: record.minute, signal: stop })) }];
  };

  for (let done = 0; done < work.length; done += BATCH) {
    onProgress?.(done, work.length);
    const results = (await limit.map(work.slice(done, done + BATCH), measure)).flat();
    store.writeUnsynced(() => {
      const writer = new VerdictWriter(monitor);
      for (const { record, verdicts } of results) {
        if (!store.interactions.has(record.requestId)) continue;
        for (const verdict of verdicts) {
          // An outage says nothing of the record, and must not replace a verdict that does.
          const { grader, reason, transient } = verdict;
          if (transient) unanswered.set(grader, { records: (unanswered.get(grader)?.records ?? 0) + 1, reason });
          else writer.write(record, verdict, 'remeasured');
        }
      }
      writer.close();
    });
  }
  return unanswered;
}

/** Under this share, what was measured again is not the baseline that was approved. */
const LEAST_MEASURED = 0.9;

/** Why a grader's new measurement of a baseline cannot stand for the old one, if it cannot. */
export function whyUnmeasured(
  monitor: Monitor,
  baseline: Baseline,
  grader: Grader,
  unanswered: Unanswered,
): string | undefined {
  const { store, config } = monitor;
  const ranges = includedRanges(baseline);
  const rateOf = cellRates(config, grader);
  const kept = ranges
    .flatMap((range) => store.coverage.kept(store.instruments.find(grader), range))
    .filter(({ cellId, position }) => position < rateOf(store.cells.labels(cellId)));
  const stored = ranges
    .flatMap((range) => store.interactions.census(range))
    .reduce((sum, { records }) => sum + records, 0);
  // Records whose keys have expired too are known only by the baseline's count of them.
  const everKept = stored === 0 ? baseline.records : kept.length * Math.max(1, baseline.records / stored);
  const due = Math.round(everKept * ownedShare(baseline.records));
  const outage = unanswered.get(grader.name);
  const measured = Math.min(kept.filter((each) => each.measured).length, kept.length - (outage?.records ?? 0));
  if (measured >= LEAST_MEASURED * due) return undefined;
  const error = outage?.reason ?? store.instruments.health(grader).lastError;
  const cause = error
    ? `Its last error: ${error.replace(/\.$/, '')}. Mend that and regrade again`
    : 'The text of the others has expired. Approve a newer range';
  return `${grader.name} could measure only ${formatNumber(Math.max(0, measured))} of the baseline's ${plural(due, 'record')}. ${cause}.`;
}
