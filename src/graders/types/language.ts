import { z } from 'zod';
import { allTurns } from '../../domain/interaction.ts';
import { fail, pass, skip } from '../../domain/verdict.ts';
import { commonSettings, listOf } from '../common-settings.ts';
import type { Check, GraderContext } from '../grader.ts';
import { LANGUAGES, languageOf } from '../languages.ts';
import { proseOf, saidIn, shown } from '../wording.ts';

export const languageSettings = z.strictObject({
  ...commonSettings,
  type: z.literal('language'),
  expected: listOf(z.enum(LANGUAGES)).optional(),
});

const SAMPLES = { en: 'Here is your answer.', ru: 'Вот ваш ответ.', el: 'Ορίστε η απάντηση.' };

export function languageCheck({ expected }: z.output<typeof languageSettings>, { unit }: GraderContext): Check {
  return {
    run(interaction) {
      const turns = allTurns(interaction);
      let wanted = expected;
      let unread = 0;
      let checked = false;
      for (let at = unit === 'turn' ? turns.length - 1 : 0; at < turns.length; at++) {
        // An "OK" or an order number leaves the user in the language that they last wrote.
        for (const { input } of expected ? [] : turns.slice(unread, at + 1).reverse()) {
          const language = languageOf(proseOf(input));
          if (!language) continue;
          wanted = [language];
          break;
        }
        unread = at + 1;
        if (!wanted) continue;
        for (const text of saidIn(turns[at] ?? interaction)) {
          const language = languageOf(text);
          if (!language) continue;
          checked = true;
          if (wanted.includes(language)) continue;
          const fault = `is in ${language}, not ${wanted.join(' or ')}`;
          return fail(`the reply ${fault}: ${shown(text)}`, { quote: text.slice(0, 200).toWellFormed(), fault });
        }
      }
      return checked ? pass() : skip(`the language of ${wanted ? 'the reply' : 'the user'} cannot be told`);
    },
    failingExamples: () =>
      Object.entries(SAMPLES)
        .filter(([language]) => !(expected ?? ['ru']).includes(language))
        .slice(0, 1)
        .map(([, output]) => ({ input: 'Какой у меня баланс?', output })),
  };
}
