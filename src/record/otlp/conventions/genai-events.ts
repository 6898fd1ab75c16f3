import { isObject, parseIfJson } from '../../../domain/json.ts';
import { messagesIn } from '../../messages/read.ts';
import { requestIn } from '../../messages/request.ts';
import type { Attributes } from '../values.ts';
import { genAiMessages } from './genai.ts';
import type { SpanReading } from './reading.ts';

export const MESSAGE_EVENT =
  /^gen_ai\.(?:(system|user|assistant|tool)\.message|choice|content\.(?:prompt|completion)|client\.inference\.operation\.details)$/;

/** The GenAI conventions' events, as log records or on the span: one for each message up to version 1.36, then one for all. */
export function genAiEvent(name: string, attributes: Attributes, body: unknown): SpanReading {
  const held = parseIfJson(body ?? attributes['gen_ai.event.content']);
  const fields = isObject(held) ? held : attributes;
  const role = MESSAGE_EVENT.exec(name)?.[1];
  if (role) return { input: [{ content: '', ...fields, role, tool_call_id: fields.id }] };
  if (name === 'gen_ai.choice') {
    const message = parseIfJson(fields.message);
    const reply = { tool_calls: fields.tool_calls, ...(isObject(message) ? message : { content: message }) };
    return fields.index ? {} : { output: [{ content: '', ...reply, role: 'assistant' }] };
  }
  if (name === 'gen_ai.content.prompt') return { input: oldest('user', attributes['gen_ai.prompt']) };
  if (name === 'gen_ai.content.completion') return { output: oldest('assistant', attributes['gen_ai.completion']) };
  return genAiMessages({ ...fields, ...attributes });
}

function oldest(role: string, content: unknown): unknown[] {
  return content === undefined ? [] : messagesIn(requestIn(content)?.messages ?? [{ role, content }]);
}
