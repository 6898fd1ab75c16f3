import { isObject } from '../domain/json.ts';
import type { Complete } from './client.ts';

/** Shows that an endpoint answers, takes the key and keeps to a schema. It says nothing of how well it judges. */
export async function probe(complete: Complete): Promise<string> {
  const completion = await complete({
    system: 'Reply in JSON.',
    user: 'Set "answer" to "yes".',
    schema: {
      type: 'object',
      properties: { answer: { type: 'string', enum: ['yes', 'no'] } },
      required: ['answer'],
      additionalProperties: false,
    },
  });
  if ('error' in completion) throw new Error(completion.error);
  if (!isObject(completion.value) || typeof completion.value.answer !== 'string') {
    throw new Error('The judge did not keep to the JSON schema. Use a server and a model with structured output.');
  }
  return `answers with structured output, as ${completion.calls.at(-1)?.reportedModel ?? 'an unnamed model'}`;
}
