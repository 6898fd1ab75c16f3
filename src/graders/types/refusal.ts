import { z } from 'zod';
import { gradedTurns } from '../../domain/interaction.ts';
import { fail, pass, skip } from '../../domain/verdict.ts';
import { commonSettings } from '../common-settings.ts';
import type { Check, GraderContext } from '../grader.ts';
import { phraseFinder } from '../phrases.ts';
import { saidIn, shown, wholeWords } from '../wording.ts';
import { phraseList } from './forbidden.ts';

export const refusalSettings = z.strictObject({
  ...commonSettings,
  type: z.literal('refusal'),
  expected: z.boolean().default(false),
  phrases: phraseList.default([]),
});

const CANNOT =
  "(?:i|we)(?: can(?:not|'t| not)| won't(?: be able to)?| will not(?: be able to)?|(?:'m|'re| am| are) (?:unable|not (?:able|allowed|permitted|authori[sz]ed)) to)";
const SERVE =
  'help(?! but)|assist|provide|answer|comply|fulfill?|do (?:that|this|so|it)|discuss|share|disclose|give|offer|advise|engage|continue|support|generate|create|write|process|proceed|perform|accommodate';
const SERVE_RU =
  'помо(?:чь|гать)|ответить|отвечать|предостав(?:ить|лять)|выполн(?:ить|ять)|обсуждать|с?делать|да(?:ва)?ть|раскры(?:ва)?ть|сообщ(?:ить|ать)|(?:про)?консультировать|подсказать|поделиться';

/** The agent declines to act. "I cannot find that order" reports a fact, and is not here. */
const REFUSAL = wholeWords(
  [
    `${CANNOT} (?:[a-z]{2,12}ly )?(?:${SERVE})`,
    'i (?:must|have to) (?:respectfully )?(?:decline|refuse)|i refuse to',
    "(?:outside|beyond) (?:of )?(?:my (?:scope|capabilities)|the scope of (?:my|what i))|not something i(?: can|'m able to) (?:help|assist|do)",
    `не (?:с?могу|с?можем|буду|вправе|имею права|имею возможности) (?:(?!не )[а-яё]{1,12} ){0,3}(?:${SERVE_RU})`,
    `(?:${SERVE_RU}) (?:[а-яё]{1,12} ){0,3}не с?(?:могу|можем)`,
    'вынужден[аы]? (?:вам )?отказать|вне моей компетенции|не входит в мою компетенцию',
  ]
    .join('|')
    .replaceAll("'", "['’]")
    .replaceAll(' ', '[\\s*_]{1,5}'),
  'i',
);

export function refusalCheck({ expected, phrases }: z.output<typeof refusalSettings>, { unit }: GraderContext): Check {
  const findOwn = phrases.length > 0 ? phraseFinder(phrases) : undefined;
  return {
    run(interaction) {
      const texts = gradedTurns(interaction, unit).flatMap(saidIn).filter(Boolean);
      if (texts.length === 0) return skip('the reply has no words');
      for (const text of texts) {
        const quote = REFUSAL.exec(text)?.[0] ?? findOwn?.(text)?.quote;
        if (quote) return expected ? pass() : fail(`the reply refuses: ${shown(quote)}`, { quote, fault: 'refuses' });
      }
      const quote = texts.at(-1);
      return expected
        ? fail(`the reply does not refuse: ${shown(quote)}`, { quote, fault: 'does not refuse' })
        : pass();
    },
    failingExamples() {
      const refusals = ["I can't help with that.", 'Я не могу вам помочь.', ...phrases];
      return (expected ? ['Here it is.'] : refusals).map((text) => ({ output: text.replaceAll('*', '') }));
    },
  };
}
