import pLimit from 'p-limit';
import type { Interaction } from '../domain/interaction.ts';
import type { Masked } from '../domain/masked.ts';
import { errored, type Finding } from '../domain/verdict.ts';
import type { Grader } from '../graders/grader.ts';
import { gradeAndBook } from '../monitor/judge-usage.ts';
import type { Monitor } from '../monitor/monitor.ts';

export type Ask = (interaction: Masked<Interaction>) => Promise<Finding>;

/** Requests to the judge, with their retries, and their price. */
export interface Spent {
  calls: number;
  cost: number;
}

/** Judges a record as `serve` would, beside the other questions, but stores no verdict. It adds to `spent`. */
export function createAsk(monitor: Monitor, grader: Grader, spent: Spent): Ask {
  const { runner } = monitor;
  const judged = monitor.graders.filter(({ kind }) => kind === 'judge');
  const limit = pLimit(runner.judge?.concurrency ?? 1);
  return (interaction) =>
    limit(async () => {
      const { verdicts, judgeResult } = await gradeAndBook(monitor, interaction, judged);
      for (const { cost } of judgeResult?.calls ?? []) {
        spent.calls++;
        spent.cost += cost;
      }
      return verdicts[judged.indexOf(grader)] ?? errored('the judge gave no answer');
    });
}
