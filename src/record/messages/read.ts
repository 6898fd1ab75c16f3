import { isObject } from '../../domain/json.ts';
import { refuse } from '../invalid.ts';
import { blockSteps, isToolBlock } from './anthropic.ts';
import { chatCalls, chatResult } from './openai-chat.ts';
import { isResponsesCall, responsesSteps } from './openai-responses.ts';
import { contentText, type Item, isContentPart, type Speaker, type Step } from './step.ts';

const ROLES = new Map<string, Speaker | 'tool'>([
  ...['system', 'developer'].map((role) => [role, 'system'] as const),
  ...['user', 'human', 'customer'].map((role) => [role, 'user'] as const),
  ...['assistant', 'ai', 'model', 'agent', 'bot'].map((role) => [role, 'assistant'] as const),
  ...['tool', 'function'].map((role) => [role, 'tool'] as const),
]);

function roleOf(message: Item): Speaker | 'tool' | undefined {
  const role = message.role ?? message.type;
  return typeof role === 'string' ? ROLES.get(role.toLowerCase()) : undefined;
}

export function isAgentMessage(message: unknown): boolean {
  return isObject(message) && (roleOf(message) === 'assistant' || isResponsesCall(message));
}

/** The shapes are told apart message by message, since logs mix them. */
export function stepsOf(message: unknown, index: number): Step[] {
  const item = isObject(message) ? message : {};
  const role = roleOf(item);
  if (role === undefined) {
    return (
      responsesSteps(item) ??
      refuse('bad_field', `messages[${index}] has no known role; use system, user, assistant or tool`)
    );
  }
  if (role === 'tool') return [chatResult(item)];
  const content = item.content ?? item.parts ?? item.text;
  const calls = chatCalls(item);
  if (content === undefined && calls.length === 0 && !('content' in item) && !item.refusal) {
    refuse('bad_field', `messages[${index}] has no content; put its text under "content"`);
  }
  if (Array.isArray(content) && content.some(isToolBlock)) {
    const steps = blockSteps(role, content);
    // LangChain logs each of Anthropic's calls twice: as a block, and in tool_calls.
    return steps.some((step) => step.kind === 'call') ? steps : [...steps, ...calls];
  }
  return [{ kind: role, text: contentText(content) || contentText(item.refusal) }, ...calls];
}

/** The messages in an `input` that was logged as the model's request. */
export function requestMessages(input: unknown): unknown[] | undefined {
  const list = isObject(input) ? input.messages : input;
  return Array.isArray(list) &&
    list.some((item) => isObject(item) && 'role' in item && 'content' in item && roleOf(item))
    ? list
    : undefined;
}

/** The messages in an `output` that was logged as the model's response, and not as the reply's text or value. */
export function responseMessages(output: unknown): unknown[] | undefined {
  if (isObject(output)) {
    if (output.object === 'response') return responseMessages(output.output);
    const choice: unknown = Array.isArray(output.choices) ? output.choices[0] : undefined;
    const message = isObject(choice) ? choice.message : output;
    return isObject(message) && message.role === 'assistant' && ('content' in message || 'tool_calls' in message)
      ? [message]
      : undefined;
  }
  if (!Array.isArray(output)) return undefined;
  if (
    output.some((item) => isObject(item) && (item.role === 'assistant' || (isResponsesCall(item) && 'call_id' in item)))
  )
    return output;
  const isBlocks = output.every((block) => isContentPart(block) || isToolBlock(block));
  return isBlocks && output.some((block) => isToolBlock(block) || 'text' in block)
    ? [{ role: 'assistant', content: output }]
    : undefined;
}
