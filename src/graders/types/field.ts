import { z } from 'zod';
import { gradedReplies } from '../../domain/interaction.ts';
import { type Json, type JsonObject, parsePath, valueAt } from '../../domain/json.ts';
import { errored, fail, pass } from '../../domain/verdict.ts';
import { commonSettings } from '../common-settings.ts';
import { expectationShape, firstBreach, OPERATORS } from '../expectation.ts';
import type { Check, GraderContext } from '../grader.ts';

const ROOTS = ['output', 'input', 'tool_calls', 'context', 'slices', 'versions', 'metrics', 'reference'];

export const fieldSettings = z
  .strictObject({
    ...commonSettings,
    type: z.literal('field'),
    path: z.string().refine((path) => ROOTS.includes(parsePath(path)[0] ?? ''), {
      error: `a path starts at the record, with one of ${ROOTS.join(', ')}: for example output.decision`,
    }),
    ...expectationShape,
  })
  .refine((settings) => OPERATORS.some((rule) => settings[rule] !== undefined), {
    error: `this grader expects nothing of the value. Add one of ${OPERATORS.join(', ')}`,
  });

export function fieldCheck(settings: z.output<typeof fieldSettings>, { unit, policy }: GraderContext): Check {
  const path = parsePath(settings.path);
  return {
    run(interaction) {
      for (const output of gradedReplies(interaction, unit)) {
        const root = { ...interaction, output };
        const breach = firstBreach(valueAt(root, path), settings, { policy, root });
        if (!breach) continue;
        const reason = `${settings.path} ${breach.complaint}`;
        if (breach.rule === 'unresolved') return errored(reason);
        return fail(reason, { fault: `${settings.path} ${breach.rule === 'missing' ? 'is missing' : 'is wrong'}` });
      }
      return pass();
    },
    failingExamples() {
      // A wrong value proves more than a missing one, but only an answer can be given any shape, and another
      // path would have nothing to point at.
      const comparesPaths = JSON.stringify(OPERATORS.map((rule) => settings[rule])).includes('{"path":');
      if (path[0] !== 'output' || comparesPaths) return [{ output: '' }];
      return [path.reduceRight<Json>((value, step) => ({ [step]: value }), 'a wrong value') as JsonObject];
    },
  };
}
