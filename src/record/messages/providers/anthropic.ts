import {
  attachmentPart,
  callPart,
  firstOf,
  hasAny,
  type Item,
  itemOf,
  type ModelResponse,
  type Provider,
  resultPart,
  said,
  textPart,
} from '../step.ts';
import { failedCall } from '../unreadable.ts';

const UNSEEN = /^(compaction|fallback|mcp_tool_listing|tool_(addition|removal))$/;

/** The message that a logged stream of events adds up to, as Bedrock's logs hold it. */
export function streamedResponse(events: unknown[]): ModelResponse | undefined {
  if (firstOf(events).type !== 'message_start') return undefined;
  const blocks = new Map<unknown, Item>();
  let stop: unknown;
  for (const { type, index, content_block, delta } of events.map(itemOf)) {
    if (type === 'content_block_start') blocks.set(index, { ...itemOf(content_block) });
    const block = blocks.get(index);
    const { text, partial_json, stop_reason } = itemOf(delta);
    if (block && text) block.text = `${block.text ?? ''}${text}`;
    if (block && partial_json) block.arguments = `${block.arguments ?? ''}${partial_json}`;
    stop = stop_reason ?? stop;
  }
  // A stream with no reason to stop was cut off.
  return { messages: [said([...blocks.values()])], stop: stop ?? 'error', continues: true };
}

export const anthropic: Provider = {
  part(part, type) {
    if (type.endsWith('tool_use') && !type.startsWith('incomplete_')) return callPart(part.id, part);
    if (type.endsWith('tool_result')) {
      // Anthropic's own tools report a failure by the type of their content.
      const failed = String(itemOf(part.content).type).endsWith('_tool_result_error');
      return resultPart(part.tool_use_id, part.content, failed ? { is_error: true } : part);
    }
    if (type === 'search_result' && Array.isArray(part.content))
      return part.content.flatMap((block) => textPart(itemOf(block).text) ?? []);
    if (type === 'container_upload') return attachmentPart('file');
    return UNSEEN.test(type) ? [] : undefined;
  },

  response(body) {
    // The last message of the Claude Agent SDK.
    if (body.type === 'result' && 'is_error' in body && hasAny(body, 'session_id', 'num_turns')) {
      if (body.subtype !== 'success') failedCall(body.subtype);
      if (body.is_error) failedCall();
      return { messages: [said(body.result ?? '')], answer: body.structured_output, stop: body.stop_reason ?? 'stop' };
    }
    if (!('stop_reason' in body)) return undefined;
    const content = Array.isArray(body.content) ? body.content : body.completion;
    return content === undefined ? undefined : { messages: [said(content)], stop: body.stop_reason, continues: true };
  },
};
