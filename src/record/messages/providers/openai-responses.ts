import { attachmentPart, callPart, type Item, itemOf, type Part, type Provider, resultPart } from '../step.ts';
import { failedCall } from '../unreadable.ts';

const UNSEEN =
  /^(item_reference|compaction_trigger|mcp_list_tools|mcp_approval_(request|response)|additional_tools|configuration_update|current_time_reminder|reasoning_deadline)$/;
const CALL = /^(.+)_call$|^(program)$/;
/** These have no `call_id`, which is what tells any other call from an agent's own `phone_call`. */
const HOSTED = /^(function|mcp|web_search|file_search|code_interpreter|image_generation|tool_search)$/;
const RESULT = /_call_output$|^(tool_search|program)_output$/;

/** A hosted tool is named only by its type, and each keeps its arguments and result under keys of its own. */
function hostedCall(item: Item, name: string): Part[] {
  if (name === 'image_generation')
    return callPart(item.id, { ...item, name, arguments: {}, result: item.result ? '[image]' : undefined });
  const code = item.code === undefined ? undefined : { code: item.code };
  const parameters = code ?? item.action ?? item.actions ?? item.queries ?? item.operation;
  const outputs = Array.isArray(item.outputs)
    ? item.outputs.map((output) => itemOf(output).logs ?? '[image]').join('\n')
    : undefined;
  return callPart(item.call_id ?? item.callId, { name, parameters, response: item.results ?? outputs, ...item });
}

export const openAiResponses: Provider = {
  part(item, type) {
    if (UNSEEN.test(type)) return [];
    if (type === 'computer_screenshot') return attachmentPart('image');
    // The Agents SDK for JavaScript has its own spelling of the same items.
    if (type === 'function_call_result') return resultPart(item.callId, [item.output].flat(), item);
    if (RESULT.test(type)) {
      const marks = type === 'tool_search_output' ? { ...item, name: 'tool_search' } : item;
      const id = type === 'local_shell_call_output' ? item.id : undefined;
      return resultPart(item.call_id ?? id, item.output ?? item.result ?? item.tools, marks);
    }
    const [, tool, name = tool] = CALL.exec(type) ?? [];
    return name && ('call_id' in item || HOSTED.test(name)) ? hostedCall(item, name) : undefined;
  },

  response(body) {
    if (body.object !== 'response') return undefined;
    if (body.error || /^(failed|cancelled|queued|in_progress)$/.test(String(body.status))) failedCall(body.status);
    const stop = body.status === 'incomplete' ? (itemOf(body.incomplete_details).reason ?? body.status) : 'stop';
    return Array.isArray(body.output) ? { messages: body.output, stop } : undefined;
  },
};
