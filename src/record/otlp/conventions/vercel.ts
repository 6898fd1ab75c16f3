import { stepsOf } from '../../messages/read.ts';
import { requestSteps } from '../../messages/request.ts';
import type { Step } from '../../messages/step.ts';
import { isAbsent } from '../../values.ts';
import type { Attributes } from '../values.ts';
import { type Convention, listIn } from './reading.ts';

const GENERATION = /^ai\.(?:generate|stream)(?:Text|Object)(\.do(?:Generate|Stream))?$/;

/** The outer span's prompt, as the caller wrote it. */
function promptOf({ system, prompt, messages }: Attributes): Step[] {
  return requestSteps({ system, messages: prompt ?? messages }) ?? [];
}

function replyOf(attributes: Attributes): Step[] {
  const text = attributes['ai.response.text'] ?? attributes['ai.response.object'];
  const calls = listIn(attributes, 'ai.response.toolCalls').map((call) => ({ ...call, type: 'tool-call' }));
  const parts = isAbsent(text) ? calls : [{ type: 'text', text }, ...calls];
  return parts.length > 0 ? stepsOf({ role: 'assistant', parts }) : [];
}

/** The Vercel AI SDK's own attributes: the only ones up to its version 6, and `LegacyOpenTelemetry` since. */
export const vercel: Convention = (attributes) => {
  const operation = attributes['ai.operationId'];
  if (typeof operation !== 'string') return undefined;
  if (operation === 'ai.toolCall') {
    const [id, name, input, result] = ['id', 'name', 'args', 'result'].map((key) => attributes[`ai.toolCall.${key}`]);
    return { role: 'tool', content: () => ({ tool: { id, name, arguments: input, result } }) };
  }
  const [isGeneration, isStep] = GENERATION.exec(operation) ?? [];
  if (!isGeneration) return {};
  return {
    role: isStep ? 'model' : 'agent',
    model: attributes['ai.response.model'] ?? attributes['ai.model.id'],
    inputTokens: attributes['ai.usage.inputTokens'] ?? attributes['ai.usage.promptTokens'],
    outputTokens: attributes['ai.usage.outputTokens'] ?? attributes['ai.usage.completionTokens'],
    content: () => ({
      input: isStep
        ? listIn(attributes, 'ai.prompt.messages').flatMap(stepsOf)
        : listIn(attributes, 'ai.prompt').flatMap(promptOf),
      output: replyOf(attributes),
    }),
  };
};
