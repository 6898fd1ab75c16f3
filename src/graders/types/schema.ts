import type { ErrorObject } from 'ajv';
import { parse } from 'yaml';
import { z } from 'zod';
import { messageOf, UsageError } from '../../domain/errors.ts';
import { gradedReplies } from '../../domain/interaction.ts';
import { isObject, type Json, type JsonObject, parseIfJson, textOf } from '../../domain/json.ts';
import { readText } from '../../domain/text.ts';
import { type Finding, fail, pass, skip } from '../../domain/verdict.ts';
import { commonSettings } from '../common-settings.ts';
import type { Check, GraderContext } from '../grader.ts';
import { compileSchema } from '../json-schema.ts';
import { shown } from '../wording.ts';

export const schemaSettings = z
  .strictObject({
    ...commonSettings,
    type: z.literal('schema'),
    schema: z.record(z.string(), z.json()).optional(),
    file: z.string().min(1).optional(),
  })
  .refine(({ schema, file }) => !schema || !file, { error: 'give the JSON Schema as schema or as file, not both' });

type Settings = z.output<typeof schemaSettings>;

const ANY_STRUCTURE = { type: ['object', 'array'] };
const WRONG_REPLIES: Json[] = [{}, { unexpected: null }, [], [null], 'An ordinary reply.'];

function compiled({ schema: inline, file }: Settings): [JsonObject, ReturnType<typeof compileSchema>] {
  const text = file && readText(file);
  try {
    const schema: unknown = file ? parse(text ?? '') : (inline ?? ANY_STRUCTURE);
    if (!isObject(schema)) throw new Error('it is not an object');
    return [schema as JsonObject, compileSchema(schema as JsonObject)];
  } catch (error) {
    const place = file ?? `the schema ${shown(inline)}`;
    throw new UsageError(`${place}: this is not a usable JSON Schema: ${messageOf(error)}. Correct the schema.`);
  }
}

function findingOf({ instancePath, keyword, message, params, data }: ErrorObject): Finding {
  if (instancePath === '' && keyword === 'type' && typeof data === 'string') {
    return fail(`the reply is not JSON: ${shown(data)}`, { quote: data, fault: 'is not JSON' });
  }
  const path = `output${instancePath.replaceAll('/', '.')}`;
  const fault = `${path.replace(/\.\d+(?=\.|$)/g, '[]')} ${message}`;
  const extra: unknown = params.additionalProperty ?? params.unevaluatedProperty;
  if (typeof extra === 'string') return fail(`${path} has the unexpected key ${shown(extra)}`, { quote: extra, fault });
  const allowed = params.allowedValues ? `: ${shown(params.allowedValues)}` : '';
  const quote = typeof data === 'object' ? undefined : textOf(data as Json);
  return fail(`${path} is ${shown(data)}, and ${message}${allowed}`, { quote, fault });
}

export function schemaCheck(settings: Settings, { unit }: GraderContext): Check {
  const [schema, firstError] = compiled(settings);
  return {
    run(interaction) {
      const replies = gradedReplies(interaction, unit);
      if (replies[0] === '' && replies.length === 1 && interaction.tool_calls.length > 0) {
        return skip('the agent only called tools');
      }
      for (const reply of replies) {
        const error = firstError(parseIfJson(reply));
        if (error) return findingOf(error);
      }
      return pass();
    },
    failingExamples: () =>
      WRONG_REPLIES.filter(firstError)
        .slice(0, 1)
        .map((reply) => ({ output: textOf(reply) })),
    meaning: { schema, file: null },
  };
}
