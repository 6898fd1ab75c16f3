import { gradedTurns, type Interaction, type Unit } from '../domain/interaction.ts';
import { isObject, type JsonObject } from '../domain/json.ts';

/** Slice keys with the values that are let through, and `tool_called` with tool names. */
export type When = Record<string, string[]>;

export const TOOL_CALLED = 'tool_called';

/** Why the grader does not apply to this interaction, if it does not. */
export function unmetCondition(when: When, interaction: Interaction, unit: Unit): string | undefined {
  for (const key in when) {
    const wanted = when[key] ?? [];
    if (key === TOOL_CALLED) {
      const calls = gradedTurns(interaction, unit).flatMap((turn) => turn.tool_calls);
      if (!calls.some((call) => wanted.includes(call.name)))
        return `applies only when ${wanted.join(' or ')} is called`;
    } else if (!wanted.includes(interaction.slices[key] ?? '')) {
      return `applies only when ${key} is ${wanted.join(' or ')}`;
    }
  }
  return undefined;
}

/** Fills in what an example leaves unsaid, so that it reaches the check instead of being skipped. */
export function meetingCondition(when: When, example: JsonObject): JsonObject {
  const { [TOOL_CALLED]: tools = [], ...slices } = when;
  const calls = Array.isArray(example.tool_calls) ? example.tool_calls : [];
  const called = calls.some((call) => isObject(call) && tools.includes(String(call.name)));
  return {
    ...example,
    slices: {
      ...Object.fromEntries(Object.entries(slices).map(([key, values]) => [key, values[0] ?? ''])),
      ...(isObject(example.slices) ? example.slices : {}),
    },
    ...(tools[0] && !called && !example.messages ? { tool_calls: [...calls, { name: tools[0], arguments: {} }] } : {}),
  };
}
