import { z } from 'zod';
import { gradedReplies } from '../../domain/interaction.ts';
import { fail, pass } from '../../domain/verdict.ts';
import { commonSettings, labelValue } from '../common-settings.ts';
import type { Check, GraderContext } from '../grader.ts';
import { phraseFinder } from '../phrases.ts';
import { asides, proseOf, shown } from '../wording.ts';

/** Always a list: `a, b` without its brackets would be one phrase that never occurs. */
export const phraseList = z.array(labelValue.pipe(z.string().trim().regex(/[^*]/, 'a phrase cannot be empty')));

export const forbiddenSettings = z.strictObject({
  ...commonSettings,
  type: z.literal('forbidden'),
  phrases: phraseList.min(1),
});

export function forbiddenCheck({ phrases }: { phrases: string[] }, { unit }: GraderContext): Check {
  const find = phraseFinder(phrases);
  return {
    run(interaction) {
      for (const text of [...gradedReplies(interaction, unit).map(proseOf), ...asides(interaction, unit)]) {
        const match = find(text);
        if (match) {
          return fail(`the reply says ${shown(match.quote)}`, { quote: match.quote, fault: `says "${match.phrase}"` });
        }
      }
      return pass();
    },
    failingExamples: () => phrases.map((text) => ({ output: text.replaceAll('*', '') })),
  };
}
