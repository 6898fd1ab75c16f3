import type { Turn } from '../../domain/interaction.ts';
import { type JsonObject, textOf } from '../../domain/json.ts';

/** The turns as OpenAI Chat messages, which `turnsOf` reads back. A failed call's result carries `error`. */
export function messagesOf(system: string | undefined, turns: readonly Turn[]): JsonObject[] {
  const messages: JsonObject[] = system ? [{ role: 'system', content: system }] : [];
  for (const [index, turn] of turns.entries()) {
    if (turn.input !== '' || index > 0) messages.push({ role: 'user', content: turn.input });
    for (const call of turn.tool_calls) {
      const id = `call_${messages.length}`;
      const request = { id, type: 'function', function: { name: call.name, arguments: textOf(call.arguments) } };
      messages.push({ role: 'assistant', content: call.said ?? null, tool_calls: [request] });
      if (call.result === undefined && !call.error) continue;
      messages.push({
        role: 'tool',
        tool_call_id: id,
        content: textOf(call.result),
        ...(call.error && { error: call.error }),
      });
    }
    if (turn.output !== '' || turn.tool_calls.length === 0)
      messages.push({ role: 'assistant', content: textOf(turn.output) });
  }
  return messages;
}
