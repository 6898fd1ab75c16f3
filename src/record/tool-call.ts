import type { ToolCall } from '../domain/interaction.ts';
import { isObject } from '../domain/json.ts';
import { refuse } from './invalid.ts';
import { losslessJson } from './structure.ts';
import { isAbsent, readText } from './values.ts';

/** A call in our shape, or in OpenAI's or Anthropic's, whose keys differ only in name. */
export function readToolCall(value: unknown): ToolCall {
  const item = isObject(value) ? value : {};
  const inner = [item.function, item.custom].find(isObject) ?? item;
  const name = inner.name ?? inner.tool ?? inner.tool_name ?? inner.toolName;
  if (typeof name !== 'string' || name === '') {
    refuse('bad_field', 'a tool call has no name; send each as {"name": …, "arguments": …, "result": …}');
  }
  const call: ToolCall = {
    name,
    arguments: losslessJson(inner.arguments ?? inner.args ?? inner.input ?? inner.parameters ?? {}),
  };
  const result = item.result === undefined ? (item.output ?? item.response) : item.result;
  if (result !== undefined) call.result = losslessJson(result);
  const error = errorFlag(item);
  if (error) call.error = error;
  if (item.said) call.said = readText(item.said);
  return call;
}

/** LangGraph and Pydantic AI raise these to hand over or to wait for a person. Some loggers keep only the argument. */
const CONTROL_FLOW =
  /^[\w.]{0,80}\b(?:ParentCommand|(?:Graph|Node)Interrupt|GraphBubbleUp|CallDeferred|ApprovalRequired)\b|^Command\((?:graph|update|goto)=|^[([]Interrupt\(value=/;

/** Whether a step's error, by its type or its message, is one in which nothing has failed. */
export function isControlFlow(error: unknown): boolean {
  return typeof error === 'string' && CONTROL_FLOW.test(error);
}

/** How the producer marked a call or its result as failed, if it did. */
export function errorFlag({ error, is_error, isError, status }: Record<string, unknown>): ToolCall['error'] {
  if (error === true) return true;
  const message = isAbsent(error) || error === false || error === 0 ? '' : readText(error);
  if (!['', 'false', 'none', 'null', '{}', '[]'].includes(message.toLowerCase())) return message;
  const flag = is_error ?? isError;
  return flag === true || flag === 'true' || flag === 1 || status === 'error' || status === 'failed' || undefined;
}
