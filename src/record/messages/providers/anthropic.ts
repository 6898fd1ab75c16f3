import { attachmentPart, callPart, itemOf, type Provider, resultPart, said, textPart } from '../step.ts';

const UNSEEN = /^(compaction|fallback|mcp_tool_listing|tool_(addition|removal))$/;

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
    if (!('stop_reason' in body)) return undefined;
    const content = Array.isArray(body.content) ? body.content : body.completion;
    return content === undefined ? undefined : { messages: [said(content)], stop: body.stop_reason };
  },
};
