import { isObject, type JsonObject, parseIfJson } from '../domain/json.ts';
import { OVERFLOW, type Problem, permanent } from './problem.ts';
import type { Reply, StructuredRequest } from './providers.ts';

export type JudgeAnswer = { value: JsonObject } | Problem;

const SMALLEST_CONTEXT = 2000;
const END_OF_THOUGHTS = '</think>';

/** The object in a model's reply, if the model read the whole request and finished its answer. */
export function answerOf(reply: Reply, request: StructuredRequest): JudgeAnswer {
  if (reply.ending === 'refused')
    return permanent('refused to answer. Relax its content filter, or use another model.');
  if (reply.ending === 'cut_off') {
    return permanent('was cut off before it finished. Raise max_tokens or max_completion_tokens in its parameters.');
  }
  if (reply.ending === 'overflow' || wasTruncated(request, reply.inputTokens)) return OVERFLOW;
  const value = objectIn(reply.text);
  return value ? { value } : permanent('did not reply with a JSON object. Use a model that has structured output.');
}

/** Ollama drops what does not fit and says nothing. It shows only as fewer tokens read than there were words. */
function wasTruncated({ system, user }: StructuredRequest, inputTokens: number): boolean {
  return inputTokens >= SMALLEST_CONTEXT && inputTokens < `${system} ${user}`.split(/\s+/).length;
}

/** Servers that do not enforce the schema leave thoughts before the object, and a code fence or prose around it. */
function objectIn(text: string): JsonObject | undefined {
  const whole = parseIfJson(text);
  if (isObject(whole)) return whole;
  const thoughtsEnd = text.lastIndexOf(END_OF_THOUGHTS);
  // A draft inside unfinished thoughts is not an answer.
  if (thoughtsEnd < 0 && text.includes('<think>')) return undefined;
  const inner = parseIfJson(text.slice(text.indexOf('{', thoughtsEnd), text.lastIndexOf('}') + 1));
  return isObject(inner) ? inner : undefined;
}
