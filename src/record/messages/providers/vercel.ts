import { isObject } from '../../../domain/json.ts';
import { readList } from '../../values.ts';
import { callPart, firstOf, hasAny, type Item, itemOf, type Part, type Provider, resultPart, said } from '../step.ts';

const UNSEEN = /^(step-start|source(-url|-document)?|tool-approval-(request|response)|data-.+)$/;
const OUTPUT = /^(text|json|content|error-text|error-json|execution-denied)$/;
const STOP = /^(stop|length|content-filter|tool-calls|error|other|unknown)$/;
const DENIED = 'The call was not approved.';

function callOf(part: Item, name = part.toolName): Part[] {
  return callPart(part.toolCallId, { name, arguments: part.input ?? part.args ?? part.rawInput });
}

/** A message wraps the output in a type. A step's result, which repeats its `input`, holds it bare. */
function resultOf(part: Item): Part[] {
  const { toolCallId: id, toolName: name, output } = part;
  if (!isObject(output) || 'input' in part || !OUTPUT.test(String(output.type)))
    return resultPart(id, output ?? part.result, { name, is_error: part.isError });
  const content = output.type === 'execution-denied' ? (output.reason ?? DENIED) : output.value;
  return resultPart(id, content, { name, is_error: String(output.type).startsWith('error') });
}

/** In a UI message one part is the call and, once there is one, its result. */
function invocationOf(part: Item, name: unknown): Part[] {
  const { toolCallId: id, state } = part;
  const call = callOf(part, name);
  if (state === 'output-error') return [...call, ...resultPart(id, part.errorText, { is_error: true })];
  if (state === 'output-denied') return [...call, ...resultPart(id, itemOf(part.approval).reason ?? DENIED)];
  return hasAny(part, 'output', 'result') ? [...call, ...resultPart(id, part.output ?? part.result)] : call;
}

/** One step of `generateText`. Up to version 4 it had no `content`. */
function stepMessage(step: Item): Item {
  if (Array.isArray(step.content)) return said(step.content);
  const typed = (list: unknown, type: string): Item[] => readList(list).map((part) => ({ ...itemOf(part), type }));
  const text = { type: 'text', text: step.text ?? '' };
  const tools = [...typed(step.toolCalls, 'tool-call'), ...typed(step.toolResults, 'tool-result')];
  return said(step.finishReason === 'tool-calls' ? [text, ...tools] : [...tools, text]);
}

/** The Vercel AI SDK: model messages, UI messages, and the results of `generateText` and `generateObject`. */
export const vercel: Provider = {
  part(part, type) {
    if (UNSEEN.test(type) || (type === 'custom' && 'kind' in part)) return [];
    if ('state' in part && 'toolCallId' in part) return invocationOf(part, part.toolName ?? type.replace(/^tool-/, ''));
    // Its telemetry leaves the type out.
    const isBare = type === '' && 'toolCallId' in part && 'toolName' in part;
    if (type === 'tool-result' || (isBare && hasAny(part, 'output', 'result'))) return resultOf(part);
    if (type === 'tool-call' || isBare) return callOf(part);
    if (type === 'tool-error') {
      // An Error is written to JSON as {}.
      const { message = JSON.stringify(part.error) === '{}' ? '' : part.error } = itemOf(part.error);
      return resultPart(part.toolCallId, message, { name: part.toolName, is_error: true });
    }
    const invocation = itemOf(part.toolInvocation);
    return type === 'tool-invocation' ? invocationOf(invocation, invocation.toolName) : undefined;
  },

  message(message) {
    if (!Array.isArray(message.toolInvocations) || message.parts) return undefined;
    const calls = message.toolInvocations.map((toolInvocation) => ({ type: 'tool-invocation', toolInvocation }));
    return { role: message.role, parts: [...calls, { type: 'text', text: message.content ?? '' }] };
  },

  response(body) {
    const steps = 'finishReason' in firstOf(body.steps) ? readList(body.steps).map(itemOf) : [body];
    const last = steps.at(-1) ?? body;
    if (!('finishReason' in last)) return undefined;
    const stop = itemOf(last.finishReason).unified ?? last.finishReason;
    // An agent's own reply may have a `finishReason` too.
    if (!STOP.test(String(stop)) && !hasAny(last, 'usage', 'toolCalls', 'providerMetadata')) return undefined;
    if (isObject(body.object) && 'usage' in body) return { messages: [said(JSON.stringify(body.object))], stop };
    const isStep = Array.isArray(last.content) || typeof last.text === 'string';
    return isStep ? { messages: steps.map(stepMessage), stop } : undefined;
  },
};
