import { isObject } from '../../../domain/json.ts';
import { isAbsent } from '../../values.ts';
import type { Attributes } from '../values.ts';
import { type Convention, callMessage, fromParts, listIn } from './reading.ts';

const GENERATION = /^ai\.(?:generate|stream)(?:Text|Object)(\.do(?:Generate|Stream))?$/;

const callOf = (call: Attributes): object => callMessage(call.toolCallId, call.toolName, call.input ?? call.args);

function readPart(part: Attributes): object | undefined {
  if (part.type === 'tool-call') return callOf(part);
  if (part.type !== 'tool-result') return undefined;
  const output = isObject(part.output) ? part.output : { value: part.result };
  return {
    role: 'tool',
    tool_call_id: part.toolCallId,
    name: part.toolName,
    content: output.value ?? output.reason,
    is_error: part.isError === true || String(output.type).startsWith('error'),
  };
}

/** The outer span's prompt, as the caller wrote it. */
function promptOf({ system, prompt, messages }: Attributes): Attributes[] {
  const asked = typeof prompt === 'string' ? [{ role: 'user', content: prompt }] : listIn(prompt ?? messages);
  return typeof system === 'string' ? [{ role: 'system', content: system }, ...asked] : asked;
}

function replyOf(attributes: Attributes): object[] {
  const text = attributes['ai.response.text'] ?? attributes['ai.response.object'];
  return [
    ...(isAbsent(text) ? [] : [{ role: 'assistant', content: text }]),
    ...listIn(attributes['ai.response.toolCalls']).map(callOf),
  ];
}

/** The Vercel AI SDK's own attributes, up to its version 6. */
export const vercel: Convention = (attributes) => {
  const operation = attributes['ai.operationId'];
  if (typeof operation !== 'string') return undefined;
  if (operation === 'ai.toolCall') {
    const [id, name, input, result] = ['id', 'name', 'args', 'result'].map((key) => attributes[`ai.toolCall.${key}`]);
    return { role: 'tool', tool: { id, name, arguments: input, result } };
  }
  const [isGeneration, isStep] = GENERATION.exec(operation) ?? [];
  if (!isGeneration) return {};
  const messages = isStep
    ? listIn(attributes['ai.prompt.messages'])
    : listIn(attributes['ai.prompt']).flatMap(promptOf);
  return {
    role: isStep ? 'model' : 'agent',
    input: messages.flatMap(({ role, content }) => fromParts(role, content, readPart)),
    output: replyOf(attributes),
    model: attributes['ai.response.model'] ?? attributes['ai.model.id'],
    inputTokens: attributes['ai.usage.inputTokens'] ?? attributes['ai.usage.promptTokens'],
    outputTokens: attributes['ai.usage.outputTokens'] ?? attributes['ai.usage.completionTokens'],
  };
};
