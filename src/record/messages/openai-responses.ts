import { readToolCall } from '../tool-call.ts';
import { type Item, resultStep, type Step } from './step.ts';

const CALL = /_call$/;
const RESULT = /_call_output$/;
const UNSEEN = /^(reasoning|item_reference|compaction|mcp_list_tools|mcp_approval_(request|response))$/;

export function isResponsesCall(item: Item): boolean {
  return typeof item.type === 'string' && CALL.test(item.type);
}

/** The steps of an item that is not a message; nothing if the item is not of this shape. */
export function responsesSteps(item: Item): Step[] | undefined {
  const type = String(item.type);
  if (UNSEEN.test(type)) return [];
  if (RESULT.test(type)) return [resultStep(item, item.call_id, item.output)];
  if (!isResponsesCall(item)) return undefined;
  // Hosted tools, such as web_search_call, are named only by their type.
  const hosted = { name: type.replace(CALL, ''), parameters: item.action ?? item.queries, response: item.results };
  return [{ kind: 'call', id: item.call_id, call: readToolCall({ ...hosted, ...item }) }];
}
