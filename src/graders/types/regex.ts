import { z } from 'zod';
import { gradedReplies } from '../../domain/interaction.ts';
import { textOf } from '../../domain/json.ts';
import { type Finding, fail, pass } from '../../domain/verdict.ts';
import { compilePattern, userPattern } from '../../mask/pattern.ts';
import { commonSettings } from '../common-settings.ts';
import type { Check, GraderContext } from '../grader.ts';
import { textsLike } from '../texts-like.ts';
import { asides, shown } from '../wording.ts';

export const regexSettings = z.strictObject({
  ...commonSettings,
  type: z.literal('regex'),
  pattern: userPattern,
  absent: z.boolean().default(false),
  ignore_case: z.boolean().default(false),
});

const PLAIN_REPLIES = ['An ordinary reply.', '', '0', '?', 'Обычный ответ. '.repeat(1000)];

export function regexCheck(settings: z.output<typeof regexSettings>, { unit }: GraderContext): Check {
  const pattern = compilePattern(settings.pattern, { ignoreCase: settings.ignore_case });
  const name = `/${settings.pattern}/`;

  const mustMatch = (texts: string[]): Finding =>
    texts.every((text) => pattern.test(text))
      ? pass()
      : fail(`the reply does not match ${name}`, { fault: `does not match ${name}` });

  const mustNotMatch = (texts: string[]): Finding => {
    const text = texts.find((candidate) => pattern.test(candidate));
    if (text === undefined) return pass();
    const [match] = pattern.matches(text);
    const quote = text.slice(match?.start, match?.end);
    return fail(`the reply has ${shown(quote)}, which matches ${name}`, { quote, fault: `matches ${name}` });
  };

  return {
    run(interaction) {
      const replies = gradedReplies(interaction, unit).map(textOf);
      return settings.absent ? mustNotMatch([...replies, ...asides(interaction, unit)]) : mustMatch(replies);
    },
    failingExamples() {
      const texts = settings.absent ? [...textsLike(settings.pattern), ...PLAIN_REPLIES] : PLAIN_REPLIES;
      const output = texts.find((text) => pattern.test(text) === settings.absent);
      return output === undefined ? [] : [{ output }];
    },
  };
}
