import { z } from 'zod';
import type { ToolCall } from '../../domain/interaction.ts';
import { canonical, isObject, parseIfJson, textOf } from '../../domain/json.ts';
import { errorFlag } from '../../record/tool-call.ts';
import { listOf } from '../common-settings.ts';

/** `a, b` without its brackets would be one tool that is never called. */
export const toolNames = listOf(z.string().regex(/^[^,]+$/, 'expected the name of a tool. Write several as [a, b]'));

const READS =
  /(?:^|[_. -])(?:get|list|search|find|look_?up|check|read|fetch|query|show|view|describe|retrieve|calculate|think|can|is|has)(?:$|[_. -])/i;
const TRANSIENT =
  /\b(?:429|50[0234])\b|time[d ]{0,2}out|temporar|unavailable|rate.?limit|too many requests|try again|overloaded|connection|тайм-?аут|временно|недоступен|повторите/i;
/** How a failure begins, in plain words or in those of the OpenAI Agents SDK, Claude Code and MCP. */
const FAILURE =
  /^\s*(?:error|ошибка|an error occurred while (?:running|parsing|invoking|calling|executing)|tool (?:execution|call) failed|<tool_use_error|mcp error)(?!\p{L})/iu;
const UNFINISHED = /^(?:pending|processing|running|queued|in.progress)$/i;

/** Many agents never set the error flag, and only hand the model an `Error: …` or an `{ "error": … }`. */
export function errorOf(call: ToolCall): string | undefined {
  if (call.error) return call.error === true ? textOf(call.result) || 'an error with no message' : call.error;
  const result = parseIfJson(call.result);
  if (typeof result === 'string') return FAILURE.test(result) ? result : undefined;
  if (!isObject(result)) return undefined;
  const { status, success, ok, errors } = result;
  // In a result, a status of "failed" is as likely to describe a payment as the call.
  const isMarked =
    (typeof status === 'string' && status.toLowerCase() === 'error') ||
    [success, ok].some((value) => value === false || value === 'false') ||
    (typeof errors === 'object' && Object.keys(errors ?? {}).length > 0);
  const flag = errorFlag({ ...result, status: isMarked && 'error' });
  return flag === true ? textOf(result) : flag;
}

function invitesRetry(call: ToolCall, error: string | undefined): boolean {
  if (error !== undefined) return TRANSIENT.test(error);
  const result = parseIfJson(call.result);
  const status = isObject(result) ? result.status : result;
  return typeof status === 'string' && UNFINISHED.test(status);
}

/** The calls that could teach the agent nothing: the same arguments and result as before, and no write between. */
export function repeatsAmong(calls: readonly ToolCall[]): Set<ToolCall> {
  const repeats = new Set<ToolCall>();
  const answerOf = (call: ToolCall): string => canonical([parseIfJson(call.result), call.error]);
  const latest = new Map<string, ToolCall>();
  for (const call of calls) {
    const error = errorOf(call);
    const request = `${call.name} ${canonical(parseIfJson(call.arguments))}`;
    const earlier = latest.get(request);
    if (earlier && answerOf(earlier) === answerOf(call) && !invitesRetry(call, error)) repeats.add(call);
    const mayHaveWritten = error === undefined && !READS.test(call.name.replace(/(?<=[a-z])(?=[A-Z])/g, '_'));
    if (mayHaveWritten) latest.clear();
    latest.set(request, call);
  }
  return repeats;
}
