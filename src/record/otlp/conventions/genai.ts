import { parseIfJson } from '../../../domain/json.ts';
import { refuse } from '../../invalid.ts';
import { isAbsent } from '../../values.ts';
import { DAMAGE } from '../damage.ts';
import type { Attributes } from '../values.ts';
import { type Convention, callMessage, fromParts, listIn, type SpanReading } from './reading.ts';

const ROLES = new Map<unknown, SpanReading['role']>([
  ...['chat', 'text_completion', 'generate_content'].map((operation) => [operation, 'model'] as const),
  ...['invoke_agent', 'invoke_workflow'].map((operation) => [operation, 'agent'] as const),
]);

function readPart(part: Attributes): object | undefined {
  const type = String(part.type);
  const id = part.call_id ?? part.id;
  // With content capture off, some emitters still send the parts, empty.
  if (type === 'text' && isAbsent(part.content ?? part.text)) refuse('bad_field', DAMAGE.noContent);
  if (type.endsWith('tool_call')) return callMessage(id, part.name, part.arguments ?? part.server_tool_call);
  if (!type.endsWith('tool_call_response')) return undefined;
  const content = part.response ?? part.result ?? part.server_tool_call_response;
  return { role: 'tool', tool_call_id: id, content };
}

function chatOf(message: Attributes): object[] {
  if (!Array.isArray(message.parts)) return [message];
  const parts = message.parts.map((part) => (/^(blob|uri)$/.test(part?.type) ? { type: 'file' } : part));
  return fromParts(message.role ?? 'assistant', parts, readPart);
}

/** The attributes that hold the messages, on a span or on its details event. */
export function genAiMessages(attributes: Attributes): SpanReading {
  const system = parseIfJson(attributes['gen_ai.system_instructions']);
  const messages = listIn(attributes['gen_ai.input.messages']).flatMap(chatOf);
  return {
    // Instructions alone must not pass for the input, which is then in an event, or was not captured.
    input: isAbsent(system) || messages.length === 0 ? messages : [{ role: 'system', content: system }, ...messages],
    output: firstChoice(listIn(attributes['gen_ai.output.messages'])).flatMap(chatOf),
  };
}

/** Each message should be a choice, but for the Responses API emitters write one for each item of a single answer. */
function firstChoice(messages: Attributes[]): Attributes[] {
  const isText = ({ parts }: Attributes): boolean =>
    Array.isArray(parts) && parts.some((part) => part?.type === 'text');
  return messages.every(isText) ? messages.slice(0, 1) : messages;
}

export function genAiUsage(attributes: Attributes): SpanReading {
  return {
    model: attributes['gen_ai.response.model'] ?? attributes['gen_ai.request.model'],
    inputTokens: attributes['gen_ai.usage.input_tokens'] ?? attributes['gen_ai.usage.prompt_tokens'],
    outputTokens: attributes['gen_ai.usage.output_tokens'] ?? attributes['gen_ai.usage.completion_tokens'],
  };
}

/** OpenTelemetry's GenAI conventions, from version 1.37. */
export const genAi: Convention = (attributes) => {
  const operation = attributes['gen_ai.operation.name'];
  if (operation === 'retrieval') return { context: attributes['gen_ai.retrieval.documents'] };
  if (operation === 'execute_tool') {
    const [id, input, result] = ['id', 'arguments', 'result'].map((key) => attributes[`gen_ai.tool.call.${key}`]);
    return { role: 'tool', tool: { id, name: attributes['gen_ai.tool.name'], arguments: input, result } };
  }
  const hasMessages = 'gen_ai.input.messages' in attributes || 'gen_ai.output.messages' in attributes;
  const role = operation === undefined && hasMessages ? 'model' : ROLES.get(operation);
  return role && { role, ...genAiMessages(attributes), ...genAiUsage(attributes) };
};
