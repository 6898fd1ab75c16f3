import { z } from 'zod';
import { gradedReplies } from '../../domain/interaction.ts';
import { fail, pass } from '../../domain/verdict.ts';
import { commonSettings, labelValue, listOf } from '../common-settings.ts';
import type { Check, Ground } from '../grader.ts';
import { phraseFinder } from '../phrases.ts';
import { asides, proseOf, shown } from '../wording.ts';

export const phrase = labelValue.pipe(z.string().trim().min(1, 'a phrase cannot be empty'));

export const forbiddenSettings = z.strictObject({
  ...commonSettings,
  type: z.literal('forbidden'),
  phrases: listOf(phrase),
});

export function forbiddenCheck({ phrases }: { phrases: string[] }, { unit }: Ground): Check {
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
    failingExamples: () => phrases.map((text) => ({ output: text.replace(/(?<=\p{L})\*/gu, '') })),
  };
}
