import { count } from '../domain/format.ts';
import type { Interaction } from '../domain/interaction.ts';
import type { Masked } from '../domain/masked.ts';
import type { OutcomeCounts } from '../domain/verdict.ts';
import type { Toolkit } from '../pipeline/toolkit.ts';
import type { Candidate } from './candidates.ts';

/** These report what the record says. The others guess, and one that fails many records has likely guessed wrong. */
const FACTUAL = ['tool', 'metric'];
const MOST_FAILURES = 0.2;

/** Runs the candidates on the sample. One that skips or fails everything is dropped, and a shaky one is marked. */
export async function tryOut(
  candidates: Candidate[],
  interactions: Masked<Interaction>[],
  { graders, examiner }: Toolkit,
): Promise<Candidate[]> {
  const kept: Candidate[] = [];
  for (const candidate of candidates) {
    const grader = graders.filter(({ name }) => name === candidate.key);
    const counts: OutcomeCounts = { pass: 0, fail: 0, skip: 0, error: 0 };
    let isNumber = false;
    for (const interaction of interactions) {
      for (const { outcome, value } of (await examiner.examine(interaction, grader)).verdicts) {
        counts[outcome]++;
        isNumber ||= value !== undefined;
      }
    }
    if (counts.pass === 0) continue;
    const graded = counts.pass + counts.fail;
    const isShaky =
      counts.error > 0 || (!FACTUAL.includes(String(candidate.value.type)) && counts.fail > graded * MOST_FAILURES);
    const result = isNumber ? `measures ${count(graded)}` : `fails ${count(counts.fail)} of ${count(graded)}`;
    const why = `${candidate.why} In the sample it ${result}${isShaky ? ', so it may not suit this agent' : ''}.`;
    kept.push({ ...candidate, why, doubtful: candidate.doubtful || isShaky });
  }
  return kept;
}
