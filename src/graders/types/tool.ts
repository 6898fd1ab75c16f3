import { z } from 'zod';
import { gradedTurns, type ToolCall } from '../../domain/interaction.ts';
import { isObject, structureOf, textOf } from '../../domain/json.ts';
import { fail, pass, skip } from '../../domain/verdict.ts';
import { errorFlag } from '../../record/tool-call.ts';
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
  if (call.error) return call.error === true ? textOf(call.result) || 'an error with no message' : call.error;
  const result = structureOf(call.result);
  if (typeof result === 'string') return /^\s*(error|ошибка)(?!\p{L})/iu.test(result) ? result : undefined;
  // In a result, a status of "failed" is as likely to describe a payment as the call.
  const flag = isObject(result) ? errorFlag({ ...result, status: result.status === 'error' && 'error' }) : undefined;
  return flag === true ? textOf(result) : flag;
}

export function toolCheck(_settings: z.output<typeof toolSettings>, { unit }: Ground): Check {
  return {
    run(interaction) {
      const calls = gradedTurns(interaction, unit).flatMap((turn) => turn.tool_calls);
      if (calls.length === 0) return skip('no tool was called');
      for (const call of calls) {
        const error = errorOf(call);
        if (error !== undefined) return fail(`${call.name} failed: ${shown(error)}`, { fault: `${call.name} failed` });
      }
      return pass();
    },
    failingExamples: () => [{ output: '', tool_calls: [{ name: 'lookup', result: 'Error: not found' }] }],
  };
}
