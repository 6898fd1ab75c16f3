import type { Interaction } from '../domain/interaction.ts';
import type { Masked } from '../domain/masked.ts';
import type { Grader } from '../graders/grader.ts';
import type { GradeResult } from '../graders/runner.ts';
import type { JudgeCall } from '../judge/judge.ts';
import type { Monitor } from './monitor.ts';

const MAX_MODEL_NAME = 100;

/** Books calls to the judge, within a transaction. `minute` is the judged record's, if the verdict is kept. */
export function noteJudgeCalls(
  { store, clock, masker }: Monitor,
  calls: readonly JudgeCall[] = [],
  minute?: number,
): void {
  const { ledger, judgeLog } = store;
  for (const { model, reportedModel, outcome, inputTokens, outputTokens, cost } of calls) {
    ledger.add('judge_calls', 1, model);
    ledger.add('judge_failed_calls', Number(outcome === 'error'), model);
    ledger.add('judge_input_tokens', inputTokens, model);
    ledger.add('judge_output_tokens', outputTokens, model);
    ledger.add('judge_cost', cost, model);
    const wasAnswered = outcome === 'ok' || inputTokens > 0;
    judgeLog.use(clock(), { calls: Number(wasAnswered), tokens: inputTokens + outputTokens, cost });
    if (reportedModel && outcome === 'ok')
      judgeLog.noteModel(model, masker.text(reportedModel.slice(0, MAX_MODEL_NAME)), clock(), minute);
  }
}

/** Grades outside the queue, where no verdict's commit would book the calls. */
export async function gradeAndBook(
  monitor: Monitor,
  interaction: Masked<Interaction>,
  graders: readonly Grader[],
  { signal, minute }: { signal?: AbortSignal; minute?: number } = {},
): Promise<GradeResult> {
  const graded = await monitor.runner.grade(interaction, graders, signal);
  const calls = graded.judgeResult?.calls;
  if (calls) monitor.store.writeUnsynced(() => noteJudgeCalls(monitor, calls, minute));
  return graded;
}
