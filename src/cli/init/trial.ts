import { formatNumber } from '../../domain/format.ts';
import type { Interaction } from '../../domain/interaction.ts';
import type { Masked } from '../../domain/masked.ts';
import type { OutcomeCounts } from '../../domain/verdict.ts';
import type { Toolkit } from '../../monitor/toolkit.ts';
import type { SuggestedGrader } from './suggestions.ts';

/** These report what the record says. The others guess, and one that fails many records has likely guessed wrong. */
const FACTUAL = ['tool', 'metric'];
const MOST_FAILURES = 0.2;

/** Runs the candidates on the sample. One that skips or fails everything is dropped, and a shaky one is marked. */
export async function tryOut(
  suggestions: SuggestedGrader[],
  interactions: Masked<Interaction>[],
  { graders, runner }: Toolkit,
): Promise<SuggestedGrader[]> {
  const kept: SuggestedGrader[] = [];
  for (const suggestion of suggestions) {
    const grader = graders.filter(({ name }) => name === suggestion.key);
    const counts: OutcomeCounts = { pass: 0, fail: 0, skip: 0, error: 0 };
    let isNumber = false;
    for (const interaction of interactions) {
      for (const { outcome, value } of (await runner.grade(interaction, grader)).verdicts) {
        counts[outcome]++;
        isNumber ||= value !== undefined;
      }
    }
    // Tools that fail in every record are a finding, and no sign of a wrong guess.
    if (counts.pass === 0 && !(suggestion.value.type === 'tool' && counts.fail > 0)) continue;
    const graded = counts.pass + counts.fail;
    const isShaky =
      counts.error > 0 || (!FACTUAL.includes(String(suggestion.value.type)) && counts.fail > graded * MOST_FAILURES);
    const result = isNumber
      ? `measures ${formatNumber(graded)}`
      : `fails ${formatNumber(counts.fail)} of ${formatNumber(graded)}`;
    const why = `${suggestion.why} In the sample it ${result}${isShaky ? ', so it may not suit this agent' : ''}.`;
    kept.push({ ...suggestion, why, doubtful: suggestion.doubtful || isShaky });
  }
  return kept;
}
