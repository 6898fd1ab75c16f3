import type { ToolCall } from '../../domain/interaction.ts';
import { isObject } from '../../domain/json.ts';
import { isControlFlow } from '../tool-call.ts';
import { readList, readText } from '../values.ts';
import type { SpanEvent } from './conventions/reading.ts';
import type { Attributes } from './values.ts';

/** The rest of an error's message may be a customer's text, which no reason repeats. */
const EXCEPTION = /^[\w.]{0,80}?\b((?:AI_)?[A-Z][A-Za-z]{1,48}(?:Error|Exception|Exceeded|Triggered|Timeout))\b/;

/** Where each convention says why a model stopped. Many spans mix them. */
const STOP_ATTRIBUTES = [
  'ai.response.finishReason',
  'gen_ai.response.finish_reasons',
  'gen_ai.response.finish_reason',
  'gen_ai.response.stop_reason',
  'gen_ai.completion.0.finish_reason',
  'llm.finish_reason',
  'llm.response.finish_reason',
  'llm.response.stop_reason',
];

export interface Failure {
  error: NonNullable<ToolCall['error']>;
  /** The class of what was thrown. */
  exception?: string;
}

export function failureOf(status: unknown, attributes: Attributes, events: SpanEvent[]): Failure | undefined {
  const { code, message: described } = isObject(status) ? status : {};
  const type = attributes['error.type'];
  const isFailedLevel = /^(?:error|fatal|critical)$/i.test(String(attributes['langfuse.observation.level']));
  if (code !== 2 && code !== 'STATUS_CODE_ERROR' && type === undefined && !isFailedLevel) return undefined;
  const message = described || attributes['langfuse.observation.status_message'];
  const thrown = events.findLast(({ name }) => name === 'exception')?.attributes ?? {};
  const names = [type, thrown['exception.type'], message].map(String);
  if (names.some(isControlFlow)) return undefined;
  return {
    error: readText(message || thrown['exception.message'] || type || '') || true,
    exception: names.map((name) => EXCEPTION.exec(name)?.[1]).find(Boolean),
  };
}

/** Of several choices, only the first is read. */
export function stopOf(attributes: Attributes): unknown {
  return readList(attributes[STOP_ATTRIBUTES.find((key) => attributes[key]) ?? ''])[0];
}
