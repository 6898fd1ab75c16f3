import { isObject } from '../../../domain/json.ts';
import { callPart, firstOf, hasAny, itemOf, type Provider, said } from '../step.ts';

/** Chat Completions, which most other servers imitate. */
export const openAiChat: Provider = {
  part: (part, type) =>
    type === 'function' && 'arguments' in itemOf(part.function) ? callPart(part.id, part) : undefined,

  message(message) {
    const spoken = itemOf(message.audio).transcript;
    return spoken && !message.content ? { ...message, content: spoken } : undefined;
  },

  response(body) {
    // Ollama and Cohere answer with what would be one choice.
    const choice = 'choices' in body ? firstOf(body.choices) : body;
    const stop = choice.finish_reason ?? choice.stop_reason ?? choice.done_reason;
    const message = itemOf(choice.message);
    const isReply = message.role === 'assistant' || (choice !== body && message.role === undefined);
    if (isReply && hasAny(message, 'content', 'tool_calls', 'function_call', 'refusal', 'reasoning_content'))
      return { messages: [{ ...said(null), ...message }], stop };
    if (choice !== body && typeof choice.text === 'string' && (stop !== undefined || body.object === 'text_completion'))
      return { messages: [said(choice.text)], stop };
    const isCall = firstOf(body.tool_calls).type === 'function' && isObject(firstOf(body.tool_calls).function);
    const isBare = Object.keys(body).every((key) => key === 'content' || key === 'tool_calls');
    return isCall && isBare ? { messages: [{ ...said(null), ...body }] } : undefined;
  },
};
