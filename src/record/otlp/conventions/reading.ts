import { isObject, parseIfJson } from '../../../domain/json.ts';
import type { Fragment } from '../../../domain/trace.ts';
import { refuse } from '../../invalid.ts';
import { isAbsent, readList } from '../../values.ts';
import { DAMAGE } from '../damage.ts';
import type { Attributes } from '../values.ts';

/** What a convention finds in a span or an event. Messages are in OpenAI's Chat shape, and nothing is checked yet. */
export interface SpanReading {
  role?: Fragment['role'];
  input?: unknown[];
  output?: unknown[];
  tool?: { id?: unknown; name: unknown; arguments: unknown; result: unknown };
  question?: string;
  context?: unknown;
  model?: unknown;
  inputTokens?: unknown;
  outputTokens?: unknown;
}

/** Gives nothing for a span that follows another convention. */
export type Convention = (attributes: Attributes) => SpanReading | undefined;

/** A list of objects, sent as structure or as JSON text. */
export function listIn(value: unknown): Attributes[] {
  const list = readList(value);
  return list.every(isObject) ? list : refuse('bad_json', DAMAGE.cut);
}

/** A message of typed parts, as Chat messages. `readPart` gives a whole message for a call or a result. */
export function fromParts(role: unknown, parts: unknown, readPart: (part: Attributes) => object | undefined): object[] {
  if (!Array.isArray(parts)) return isAbsent(parts) ? [] : [{ role, content: parts }];
  const messages: object[] = [];
  let content: unknown[] | undefined;
  for (const part of parts) {
    const message = isObject(part) ? readPart(part) : undefined;
    if (message) {
      messages.push(message);
      content = undefined;
    } else if (content) content.push(part);
    else {
      content = [part];
      messages.push({ role, content });
    }
  }
  return messages.length > 0 ? messages : [{ role, content: '' }];
}

export function callMessage(id: unknown, name: unknown, input: unknown): object {
  return { role: 'assistant', tool_calls: [{ id, name, arguments: input }] };
}

/** Flattened conventions write a list of content parts as JSON text. Any other JSON is the message's own text. */
export function flatContent(content: unknown): unknown {
  const parts = parseIfJson(content);
  const isPart = (part: unknown): boolean =>
    isObject(part) && /^(text|image(_url)?|tool_use|tool_result)$/.test(String(part.type));
  return Array.isArray(parts) && parts.length > 0 && parts.every(isPart) ? parts : (content ?? '');
}
