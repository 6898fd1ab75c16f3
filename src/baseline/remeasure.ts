import pLimit from 'p-limit';
import { createYield } from '../domain/async.ts';
import type { Range } from '../domain/baseline.ts';
import { appendTo } from '../domain/collections.ts';
import { baseRates, graderRate } from '../domain/sample-rates.ts';
import type { Outcome } from '../domain/verdict.ts';
import type { Grader } from '../graders/grader.ts';
import { gradeAndBook } from '../monitor/judge-usage.ts';
import type { Monitor } from '../monitor/monitor.ts';
import { VerdictWriter } from '../pipeline/grade/verdict-writer.ts';
import type { Store } from '../store/store.ts';

/** The graders that have yet to measure each stored record, by its id. */
export type Backlog = Map<number, Grader[]>;
export type Progress = (done: number, total: number) => void;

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
      appendTo(backlog, id, grader);
    }
  }
  return backlog;
}

/**
 * Grades stored records with today's instruments. Their votes count; their failures raise no candidate and no
 * critical alert, since nothing new has happened. It uses no job, as a running `serve` may hold an older config.
 */
export async function remeasure(monitor: Monitor, backlog: Backlog, onProgress?: Progress): Promise<void> {
  const { store, runner, config } = monitor;
  const baseRateOf = baseRates(config.sample);
  const limit = pLimit(runner.judge?.concurrency ?? 1);
  const yieldIfDue = createYield();
  const work = [...backlog];

  const measure = async ([id, graders]: [number, Grader[]]) => {
    await yieldIfDue();
    const stored = store.interactions.byId(id);
    if (!stored?.interaction) return [];
    const record = { ...stored, baseRate: baseRateOf(stored.interaction.slices) };
    const takers = graders.filter(({ settings }) => record.position < graderRate(record.baseRate, settings));
    return [{ record, ...(await gradeAndBook(monitor, stored.interaction, takers, { minute: record.minute })) }];
  };

  for (let done = 0; done < work.length; done += BATCH) {
    onProgress?.(done, work.length);
    const results = (await limit.map(work.slice(done, done + BATCH), measure)).flat();
    store.writeUnsynced(() => {
      const writer = new VerdictWriter(monitor);
      for (const { record, verdicts } of results) {
        if (!store.interactions.has(record.requestId)) continue;
        for (const verdict of verdicts) writer.write(record, verdict, 'remeasured');
      }
      writer.close();
    });
  }
}
