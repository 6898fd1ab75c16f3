import { canonical } from '../../domain/json.ts';
import type { Move } from '../../domain/trace.ts';
import type { SpanNode } from './tree.ts';

export type Call = Move & { kind: 'call' };

export const isCall = (move: Move): move is Call => move.kind === 'call';

/** From the surest to the loosest. Some frameworks give a tool's span an id that the model never saw. */
const PAIRINGS: ((call: Call) => string | undefined)[] = [
  ({ id }) => id,
  ({ call }) => `${call.name} ${canonical(call.arguments)}`,
  ({ call }) => call.name,
];

/** Gives each call what its tool's span knows, and returns the spans of tools that the messages do not mention. */
export function mergeTools(listed: Call[], tools: SpanNode[]): SpanNode[] {
  const unmatched = new Set(listed);
  let unlisted = tools;
  for (const keyOf of PAIRINGS) {
    if (unlisted.length === 0 || unmatched.size === 0) break;
    const waiting = Map.groupBy(unmatched, keyOf);
    waiting.delete(undefined);
    unlisted = unlisted.filter((tool) => {
      const ran = tool.output?.find(isCall);
      const match = ran && waiting.get(keyOf(ran))?.shift();
      if (!match) return true;
      unmatched.delete(match);
      match.call.result ??= ran.call.result;
      match.call.error ??= ran.call.error;
      return false;
    });
  }
  return unlisted;
}

/** Some instrumentations leave the calls out of a history, and keep their results. The earlier outputs have them. */
export function restoreCalls(history: Move[], earlier: SpanNode[]): void {
  const turn = history.slice(history.findLastIndex(({ kind }) => kind === 'user') + 1);
  const result = turn.find(({ kind }) => kind === 'result');
  if (!result || turn.some(isCall)) return;
  const made = earlier.flatMap(({ output }) => output?.filter(isCall) ?? []);
  const results = turn.filter((move) => move.kind === 'result');
  const named = results.every(({ id }) => id) ? made : made.map((call) => ({ ...call, id: undefined }));
  history.splice(history.indexOf(result), 0, ...named.slice(-results.length));
}
