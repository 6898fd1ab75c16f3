import { isObject } from '../../../domain/json.ts';
import { readList } from '../../values.ts';
import { attachmentPart, firstOf, hasAny, type Item, itemOf, type Provider, said } from '../step.ts';

/** A `type` such as `ai`, or the name of a class, such as `AIMessageChunk`. */
const KIND = /^(human|ai|system|tool|function|chat|generic|remove)(?:Message(?:Chunk)?)?$/i;

/** The three stored forms: a constructor's arguments, `{ type, data }`, and a plain dump. */
export function unwrapped(message: Item): [kind: unknown, fields: Item] {
  if (message.type === 'constructor' && Array.isArray(message.id)) return [message.id.at(-1), itemOf(message.kwargs)];
  return [message.type, 'content' in itemOf(message.data) ? itemOf(message.data) : message];
}

/** Arguments that were not JSON are kept apart, with the parser's complaint. */
function callsOf(fields: Item, extra: Item): unknown[] {
  const invalid = readList(fields.invalid_tool_calls).map((call) => {
    const { name, error } = itemOf(call);
    return { ...itemOf(call), name: name || 'unknown', error: error || true };
  });
  const calls = [...readList(fields.tool_calls), ...invalid];
  return calls.length > 0 ? calls : readList(extra.tool_calls ?? extra.function_call);
}

export const langChain: Provider = {
  part(_part, type) {
    // Its `tool_calls` and `invalid_tool_calls` hold the same calls, whole.
    if (type === 'tool_call_chunk' || type === 'invalid_tool_call') return [];
    return type === 'text-plain' ? attachmentPart('file') : undefined;
  },

  message(message) {
    if (message.type === undefined) return undefined;
    const [type, fields] = unwrapped(message);
    const kind = KIND.exec(String(type))?.[1]?.toLowerCase();
    if (kind === 'remove' && hasAny(fields, 'additional_kwargs', 'id')) return { role: 'system', content: '' };
    if (!kind || !('content' in fields)) return undefined;
    const extra = itemOf(fields.additional_kwargs);
    return { refusal: extra.refusal, ...fields, role: fields.role ?? kind, tool_calls: callsOf(fields, extra) };
  },

  request: (body) =>
    Array.isArray(body.prompts) && body.prompts.length === 1 ? { messages: body.prompts[0] } : undefined,

  response(body) {
    if (Array.isArray(body.generations)) {
      const [batch] = body.generations;
      const generation = Array.isArray(batch) ? firstOf(batch) : itemOf(batch);
      const stop = itemOf(generation.generation_info ?? generation.generationInfo).finish_reason;
      if (isObject(generation.message)) return { messages: [generation.message], stop };
      const isText = 'text' in generation && (Array.isArray(batch) || hasAny(body, 'llm_output', 'llmOutput'));
      return isText ? { messages: [said(generation.text)], stop } : undefined;
    }
    const [type, fields] = unwrapped(body);
    const isReply = /^(ai|AIMessage(Chunk)?)$/.test(String(type)) && 'content' in fields;
    return isReply ? { messages: [body] } : undefined;
  },
};
