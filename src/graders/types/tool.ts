import { z } from 'zod';
import { gradedTurns, type ToolCall } from '../../domain/interaction.ts';
import { isObject, structureOf, textOf } from '../../domain/json.ts';
import { fail, pass } from '../../domain/verdict.ts';
import { commonSettings } from '../common-settings.ts';
import type { Check, Ground } from '../grader.ts';
import { shown } from '../wording.ts';

export const toolSettings = z.strictObject({
  ...commonSettings,
  type: z.literal('tool'),
  no_errors: z.literal(true),
});

/** Many agents never set the error flag, and only hand the model an `Error: …` or an `{ "error": … }`. */
function errorOf(call: ToolCall): string | undefined {
  if (call.error) return call.error === true ? textOf(call.result) : call.error;
  const result = structureOf(call.result);
  if (typeof result === 'string') return /^\s*(error|ошибка)(?!\p{L})/iu.test(result) ? result : undefined;
  return isObject(result) && result.error ? textOf(result.error) : undefined;
}

export function toolCheck(_settings: z.output<typeof toolSettings>, { unit }: Ground): Check {
  return {
    run(interaction) {
      for (const call of gradedTurns(interaction, unit).flatMap((turn) => turn.tool_calls)) {
        const error = errorOf(call);
        if (error !== undefined) return fail(`${call.name} failed: ${shown(error)}`, { fault: `${call.name} failed` });
      }
      return pass();
    },
    failingExamples: () => [{ output: '', tool_calls: [{ name: 'lookup', result: 'Error: not found' }] }],
  };
}
