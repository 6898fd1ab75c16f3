import { isObject } from '../../../domain/json.ts';
import { CALL_KEYS, callPart, firstOf, hasAny, itemOf, type Provider, said, stopIn } from '../step.ts';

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
    const stop = stopIn(choice);
    const message = itemOf(choice.message);
    const isReply = message.role === 'assistant' || (choice !== body && message.role === undefined);
    // Gateways serve Claude in this shape.
    const continues = /claude/i.test(String(body.model));
    if (isReply && hasAny(message, 'content', ...CALL_KEYS, 'refusal', 'reasoning_content'))
      return { messages: [{ ...said(null), ...message }], stop, continues };
    if (
      choice !== body &&
      typeof choice.text === 'string' &&
      (hasAny(choice, 'finish_reason', 'stop_reason') || body.object === 'text_completion')
    )
      return { messages: [said(choice.text)], stop };
    const isCall = firstOf(body.tool_calls).type === 'function' && isObject(firstOf(body.tool_calls).function);
    const isBare = Object.keys(body).every((key) => key === 'content' || key === 'tool_calls');
    return isCall && isBare ? { messages: [{ ...said(null), ...body }] } : undefined;
  },
};
