import { attachmentPart, callPart, hasAny, type Provider, resultPart } from '../step.ts';

const CALL = /^(server_)?tool_call$/;
const RESULT = /^(server_)?tool_call_(response|result)$/;

/** The parts of OpenTelemetry's GenAI conventions. LangChain's standard blocks have the same types. */
export const genAi: Provider = {
  part(part, type) {
    // The AI SDK's approvals are about a call, and are neither a call nor its result.
    if (type.startsWith('tool_approval_')) return [];
    const id = part.call_id ?? part.tool_call_id ?? part.toolCallId ?? part.id;
    if (CALL.test(type))
      return callPart(id, { name: part.name, arguments: part.arguments ?? part.args ?? part.server_tool_call });
    if (RESULT.test(type))
      return resultPart(id, part.response ?? part.result ?? part.output ?? part.server_tool_call_response, part);
    const isMedia =
      /^(blob|uri|binary)$/.test(type) && hasAny(part, 'modality', 'mime_type', 'media_type', 'content', 'uri');
    return isMedia ? attachmentPart(part.modality ?? part.mime_type ?? part.media_type) : undefined;
  },
};
