import pLimit from 'p-limit';
import { createYield } from '../domain/async.ts';
import type { GoldenCase } from '../domain/golden-case.ts';
import { gradeCase } from '../golden/grade-case.ts';
import type { Toolkit } from '../monitor/toolkit.ts';
import type { Release } from './answers.ts';
import { type Attempt, caseResult } from './case-result.ts';
import { type CaseResult, type ReleaseReport, someOf, type Tier } from './report.ts';

export interface RunOptions {
  tier: Tier;
  repeats: number;
  concurrency: number;
  /** When it aborts, the cases that are left get no answer, and the run still gives its results. */
  signal: AbortSignal;
  onCase(): void;
}

export type Results = Pick<ReleaseReport, 'cases' | 'versions' | 'cost'>;

const INTERRUPTED: Attempt = { error: 'the run was interrupted' };

/** Gets and grades one candidate's answers. */
export async function runCases(
  toolkit: Toolkit,
  cases: GoldenCase[],
  release: Release,
  { tier, repeats, concurrency, signal, onCase }: RunOptions,
): Promise<Results> {
  const { config } = toolkit;
  const cost: Results['cost'] = { answers: null, judge: null };
  const yieldIfDue = createYield();
  const seen = new Map<string, Set<string>>();

  async function attemptsAt(golden: GoldenCase): Promise<Attempt[]> {
    await yieldIfDue();
    signal.throwIfAborted();
    const attempts: Attempt[] = [];
    for (const answer of await release.answersTo(golden, repeats, signal)) {
      if ('error' in answer) {
        attempts.push(answer);
        continue;
      }
      const grades = await gradeCase(toolkit, golden, answer, { withJudge: tier === 'full', signal });
      attempts.push(grades);
      const { metrics, versions } = grades.answer;
      if (typeof metrics.cost === 'number') cost.answers = (cost.answers ?? 0) + metrics.cost;
      if (config.judge?.price_per_million) for (const call of grades.calls) cost.judge = (cost.judge ?? 0) + call.cost;
      for (const [key, value] of Object.entries(versions)) seen.set(key, (seen.get(key) ?? new Set()).add(value));
    }
    return attempts;
  }

  async function resultOf(golden: GoldenCase): Promise<CaseResult> {
    const attempts = await attemptsAt(golden).catch((error: unknown) => {
      if (!signal.aborted) throw error;
      return [INTERRUPTED];
    });
    onCase();
    return caseResult(toolkit, golden, attempts);
  }

  // The agent and the judge each keep their own limit. This one keeps both busy.
  const results = await pLimit(concurrency + (config.judge?.concurrency ?? 0)).map(cases, resultOf);
  const versions = Object.fromEntries([...seen].map(([key, values]) => [key, someOf([...values].sort())]));
  return { cases: results, versions, cost };
}
